"""Signs at the edge of a close-up, which name the places that lie beyond it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from math import atan2, cos, dist, pi, sin
from typing import NamedTuple

from PIL import Image

from engine import Colour, Hex, State
from render.cache import sprite
from render.close.boxes import Box, clear_spot
from render.close.cards import Piece
from render.close.interest import ways_from
from render.landscape import SMALLEST
from render.layout import Layout
from render.lettering import Weight, length, shortened
from render.palette import GOODS, NIGHT, WHITE, Ink, legible_on
from render.pieces import LETTERS, token
from render.seats import SeatColour
from render.sketch import ORIGIN, Point, Sketch, overlay
from render.tiles import curve

_WIDEST_NAME = 204
_DIRECTIONS = 8
_MARGIN = 8


class Sign(NamedTuple):
    name: str
    accepts: tuple[Colour, ...]
    rim: Ink
    climber: SeatColour | None
    """Set if the player whom the picture is for has a climber there."""


def exits(layout: Layout, state: State, frame: Box, shown: Iterable[Hex]) -> dict[Hex, Point]:
    """The cities one link from those shown, each with the place where its link leaves the frame."""
    found: dict[Hex, Point] = {}
    inner = frame.grown(-_MARGIN)
    for city in shown:
        for way in ways_from(state, city):
            *_, last = layout.centres[city], *takewhile(inner.covers, _along(layout, way))
            found.setdefault(way[-1], last)
    return found


def _along(layout: Layout, way: Sequence[Hex]) -> Iterator[Point]:
    """Points on a link, and lastly the centre of the city that it leads to."""
    grid, radius = layout.board.grid, layout.radius
    for before, place, after in zip(way, way[1:], way[2:], strict=False):
        entry, way_out = grid.edge_toward(place, before), grid.edge_toward(place, after)
        if entry is None or way_out is None:
            continue
        x, y = layout.centres[place]
        for right, down in curve(entry, way_out):
            yield (x + right * radius, y + down * radius)
    yield layout.centres[way[-1]]


def put_up(
    sign: Sign, at: Point, toward: Point, frame: Box, taken: Sequence[Box], spared: Sequence[Box]
) -> Piece | None:
    """As near to `at` as it can be, covering nothing taken and, if possible, nothing spared."""
    inner = frame.grown(-3)
    wanted = Box.around(at, _draw(sign, 0).size).moved_into(inner)
    # Close beside a city's cubes, its colours would be taken for more of them.
    apart = [*spared, *(box.grown(_MARGIN) for box in taken)]
    spot = (
        clear_spot(wanted, apart, reach=60, step=12, within=inner)
        or clear_spot(wanted, [*spared, *taken], reach=120, step=12, within=inner)
        or clear_spot(wanted, taken, reach=260, step=20, within=inner)
    )
    if spot is None:
        return None
    # A sign that lies on its own city points out of the picture.
    x, y = frame.centre if dist(spot.centre, toward) < 2 * spot.height else spot.centre
    turns = atan2(toward[1] - y, toward[0] - x) / (2 * pi)
    return Piece(_draw(sign, round(turns * _DIRECTIONS) % _DIRECTIONS), spot)


@sprite
def _draw(sign: Sign, heading: int) -> Image.Image:
    name, accepts, rim, climber = sign
    name = shortened(name, SMALLEST, Weight.PLAIN, _WIDEST_NAME)
    arrow, words, cell = 2.6 if climber else 1.3, length(name, Weight.PLAIN) + 0.25, 1.05
    width = arrow + words + cell * len(accepts) + 0.25
    sketch, left = Sketch(width, 1.52, SMALLEST), -width / 2
    sketch.box(ORIGIN, width, 1.52, rim, corner=0.4)
    sketch.box(ORIGIN, width - 0.2, 1.32, NIGHT, corner=0.3)

    angle = 2 * pi * heading / _DIRECTIONS
    tail, tip, *barbs = (
        (left + 0.72 + 0.36 * cos(angle + turn), 0.36 * sin(angle + turn))
        for turn in (pi, 0, -pi / 2, pi / 2)
    )
    for start in (tail, *barbs):
        sketch.line([start, tip], 0.14, WHITE)
    sketch.write((left + arrow + words / 2 - 0.1, -0.03), name, 1, WHITE, Weight.PLAIN)
    for index, colour in enumerate(accepts):
        at = (left + arrow + words + cell * (index + 0.5), 0)
        sketch.box(at, cell, 1.1, WHITE, corner=0.1)
        sketch.box(at, cell - 0.08, 1.02, GOODS[colour], corner=0.08)
        sketch.write(at, LETTERS[colour], 1, legible_on(GOODS[colour]))
    image = sketch.finish()
    if climber:
        overlay(image, token(climber, 1.1 * SMALLEST), (1.85 * SMALLEST, image.height / 2))
    return image
