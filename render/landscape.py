"""What the landscape pictures share: their size, their smallest lettering and their header."""

from collections.abc import Sequence

from PIL import Image

from render.lettering import Weight, shortened, text
from render.palette import NIGHT, WHITE, Ink
from render.sketch import LEFT, RIGHT, stamp, stamp_row

SIZE = WIDTH, HEIGHT = 1100, 700
"""Twice the room that a desktop gives a picture."""
HEADER_HEIGHT = 60
SMALLEST = 25
"""Lettering that is 9 pixels high when the picture is 400 wide."""

_MARGIN = 18
_GAP = 8


def line(
    words: str, size: int, ink: Ink, weight: Weight = Weight.PLAIN, *, within: float
) -> Image.Image:
    """Words that shrink to fit only while they stay legible, and are then shortened."""
    while size > SMALLEST and shortened(words, size, weight, within) != words:
        size -= 1
    return text(shortened(words, size, weight, within), size, ink, weight)


def headed(caption: str, notes: Sequence[Image.Image], ground: Ink = NIGHT) -> Image.Image:
    """An empty picture, with a caption at the top left and notes at the top right."""
    canvas = Image.new("RGB", SIZE, ground)
    room = WIDTH - 3 * _MARGIN - sum(note.width + _GAP for note in notes)
    y = HEADER_HEIGHT / 2 + 1
    stamp(canvas, line(caption, 32, WHITE, Weight.HEAVY, within=room), (_MARGIN, y), LEFT)
    stamp_row(canvas, notes, (WIDTH - _MARGIN, y), _GAP, RIGHT)
    return canvas
