"""A ranked table: a place, a name and a few figures in each row."""

from collections.abc import Sequence

from PIL import Image

from render.landscape import WIDTH, line
from render.lettering import Weight, drawable, length
from render.palette import GOLD, MIST, NIGHT, PANEL, WHITE, Ink
from render.sketch import LEFT, RIGHT, stamp

MOST_ROWS = 64

_TITLE_HEIGHT = 84
_ROW_HEIGHT = 54
_MARGIN, _GAP = 24, 34
_LETTERING, _HEADING_LETTERING = 38, 28
_NAME = 1
_LEAST_NAME_WIDTH = 300


def ranking_image(
    title: str, headings: Sequence[str], rows: Sequence[Sequence[str]]
) -> Image.Image:
    canvas = Image.new("RGB", (WIDTH, _top_of(len(rows)) + _MARGIN // 2), NIGHT)
    caption = line(drawable(title, "Ranking"), 44, WHITE, Weight.HEAVY, within=WIDTH - 2 * _MARGIN)
    stamp(canvas, caption, (_MARGIN, _TITLE_HEIGHT / 2 + 4), LEFT)
    widths = _widths(headings, rows)
    _write_row(canvas, -1, headings, widths, _HEADING_LETTERING, MIST)
    for index, (place, name, *figures) in enumerate(rows):
        if index % 2 == 0:
            canvas.paste(PANEL, (0, _top_of(index), WIDTH, _top_of(index + 1)))
        cells = [place, drawable(name, "(see the text)"), *figures]
        _write_row(canvas, index, cells, widths, _LETTERING, GOLD if place == rows[0][0] else WHITE)
    return canvas


def _top_of(row: int) -> int:
    return _TITLE_HEIGHT + (row + 1) * _ROW_HEIGHT


def _widths(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> list[float]:
    """The names get whatever the other columns leave."""

    def needed(heading: str, *cells: str) -> float:
        longest = max((length(cell, Weight.PLAIN) for cell in cells), default=0)
        return max(length(heading, Weight.PLAIN) * _HEADING_LETTERING, longest * _LETTERING) + 4

    others = [needed(*column) for column in zip(headings, *rows, strict=True)]
    del others[_NAME]
    room = WIDTH - 2 * _MARGIN - _GAP * len(others)
    squeeze = min(1, (room - _LEAST_NAME_WIDTH) / sum(others))
    widths = [width * squeeze for width in others]
    widths.insert(_NAME, room - sum(widths))
    return widths


def _write_row(
    canvas: Image.Image,
    row: int,
    cells: Sequence[str],
    widths: Sequence[float],
    size: int,
    ink: Ink,
) -> None:
    left, y = float(_MARGIN), _top_of(row) + _ROW_HEIGHT / 2
    for column, (cell, width) in enumerate(zip(cells, widths, strict=True)):
        align = LEFT if column == _NAME else RIGHT
        stamp(canvas, line(cell, size, ink, within=width), (left + width * align, y), align)
        left += width + _GAP
