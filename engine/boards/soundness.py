"""What the engine and the pictures take for granted about a board."""

from engine.board import Board
from engine.boards.problems import BoardError


def require_sound(board: Board) -> None:
    if not board.rows or not board.cities:
        raise BoardError("The board is empty.")
