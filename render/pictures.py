"""The finished pictures: encoded, and described in words."""

from collections.abc import Sequence
from io import BytesIO
from typing import NamedTuple

from PIL import Image

from engine import Board, Side, State
from render.alt import describe_altitudes, describe_board, describe_game
from render.altitudes import altitudes_image
from render.board import board_image, empty_board_image
from render.changes import changes_since
from render.palette import SKY, ramp
from render.seats import SeatLabel

_SKY_SHADES = 64


class Picture(NamedTuple):
    data: bytes
    """A PNG file."""
    alt: str
    """Plain text of at most 1,024 characters."""


def draw_board(
    state: State,
    seats: Sequence[SeatLabel],
    *,
    caption: str,
    since: State | None = None,
    side: Side | None = None,
) -> Picture:
    """The position, with whatever differs from `since` highlighted. `side` gives a close view."""
    image = board_image(state, seats, caption=caption, since=since, side=side)
    alt = describe_game(state, seats, caption, changes_since(since, state), side)
    return Picture(encode(image), alt)


def draw_empty_board(board: Board) -> Picture:
    return Picture(encode(empty_board_image(board)), describe_board(board))


def draw_altitudes(states: Sequence[State], seats: Sequence[SeatLabel]) -> Picture:
    """`states` has the position once the climbers were placed, and then one for each turn."""
    return Picture(encode(altitudes_image(states, seats)), describe_altitudes(states, seats))


def encode(image: Image.Image) -> bytes:
    file = BytesIO()
    quantise(image).save(file, "PNG", compress_level=6)
    return file.getvalue()


def quantise(image: Image.Image) -> Image.Image:
    """Pillow's one fast method would band the sky, so the sky has palette entries set aside."""
    sample = image.resize((image.width // 3, image.height // 3), Image.Resampling.NEAREST)
    found = sample.quantize(256 - _SKY_SHADES, Image.Quantize.FASTOCTREE)
    sky = [level for shade in range(_SKY_SHADES) for level in ramp(SKY, shade / _SKY_SHADES)]
    found.putpalette([*sky, *(found.getpalette() or ())[: 3 * (256 - _SKY_SHADES)]])
    return image.quantize(palette=found, dither=Image.Dither.NONE)
