"""Board files: reading one, and the boards that come with the game."""

from functools import cache
from importlib.resources import files

from engine.board import Board
from engine.boards.reading import BoardError, read_board

__all__ = ["BoardError", "read_board", "shipped_board"]


@cache
def shipped_board(name: str = "everest") -> Board:
    return read_board((files(__name__) / f"{name}.toml").read_bytes(), name)
