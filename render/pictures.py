"""The finished pictures."""

from collections.abc import Sequence
from io import BytesIO
from typing import NamedTuple

from PIL import Image, ImageDraw

from engine import Board, Side, State
from render.seats import SeatLabel


class Picture(NamedTuple):
    data: bytes
    alt: str


def draw_board(
    state: State,
    seats: Sequence[SeatLabel],
    *,
    caption: str,
    since: State | None = None,
    side: Side | None = None,
) -> Picture:
    return _card(caption)


def draw_empty_board(board: Board) -> Picture:
    return _card(board.name)


def draw_altitudes(states: Sequence[State], seats: Sequence[SeatLabel]) -> Picture:
    return _card("Altitude by turn")


def _card(words: str) -> Picture:
    image = Image.new("RGB", (400, 100), "white")
    ImageDraw.Draw(image).text((10, 40), words, "black")
    file = BytesIO()
    image.save(file, "PNG")
    return Picture(file.getvalue(), words)
