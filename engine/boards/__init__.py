"""Board files: reading one, and the boards that come with the game."""

from functools import cache
from importlib.resources import files

from engine.board import Board
from engine.boards.problems import BoardError
from engine.boards.reading import read_board
from engine.text import listed


@cache
def shipped_names() -> tuple[str, ...]:
    names = (file.name for file in files(__name__).iterdir())
    return tuple(sorted(name.removesuffix(".toml") for name in names if name.endswith(".toml")))


@cache
def shipped_board(name: str = "everest") -> Board:
    if name not in shipped_names():
        raise BoardError(f"No such board comes with the game. Try {listed(shipped_names(), 'or')}.")
    return read_board((files(__name__) / f"{name}.toml").read_bytes(), name)
