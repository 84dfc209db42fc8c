"""Choosing, checking and drawing a board."""

from pathlib import Path
from typing import Annotated

import typer

from engine import Board
from engine.base.refusals import listed
from engine.boards import MOST_BYTES, BoardError, read_board, shipped_board, shipped_names

_HELP = f"A board file, or a board that comes with the game: {listed(shipped_names(), 'or')}."

BoardOption = Annotated[str | None, typer.Option("--board", metavar="BOARD", help=_HELP)]


def board_from(option: str | None) -> Board:
    """The board in a file, or the shipped one of that name. None is the standard board."""
    if option is None:
        return shipped_board()
    path = Path(option)
    if option.lower() in shipped_names() and not path.is_file():
        return shipped_board(option.lower())
    if not path.exists():
        shipped = listed(shipped_names())
        raise BoardError(f"There is no file {path}. The game itself comes with {shipped}.")
    with path.open("rb") as file:
        return read_board(file.read(MOST_BYTES + 1), path.stem)
