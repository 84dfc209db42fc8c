"""Cities, and the climbers and cubes on them. Lengths count in the city's own radius."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from PIL import Image

from engine import Colour
from engine.base.goods import Cubes
from engine.board import City, CityKind
from engine.state import Climber
from render.cache import sprite
from render.layout import APOTHEM, Layout
from render.lettering import Weight, drawable
from render.palette import DANGER, GOLD, GOODS, NIGHT, PAPER, WHITE, Ink, legible_on, mix
from render.pieces import LETTERS, column_badge, cube, token
from render.seats import SeatColour
from render.sketch import ORIGIN, Point, Sketch, hexagon, spaced, stamp

_SWELL = 1.16
_ICE: Ink = (190, 216, 234)
_INSIDE = 0.93
_CLIMBERS_Y = -0.36
_MOST_LOOSE_CUBES = 8


class Contents(NamedTuple):
    """What a game adds to a printed city."""

    accepts: tuple[Colour, ...]
    column: str | None
    cubes: Cubes = ()
    new_cubes: Counter[Colour] | None = None
    climbers: Sequence[tuple[SeatColour, Climber]] = ()


def draw_city(canvas: Image.Image, layout: Layout, city: City, contents: Contents) -> None:
    board = layout.board
    x, y = centre = layout.centres[city.hex]
    # A city borrows a little room from the hexes around it, unless one of them is a city too.
    is_alone = board.city_at.keys().isdisjoint(board.grid.neighbours[city.hex])
    radius = round(layout.radius * (_SWELL if is_alone else 1))

    if contents.new_cubes:
        stamp(canvas, _halo(radius), centre)
    rim = DANGER if city.hex in board.death_zone else NIGHT
    stamp(canvas, _city(city, contents.accepts, rim, radius), centre)
    if contents.column:
        badge = column_badge(contents.column, 0.37 * radius)
        stamp(canvas, badge, (x - 0.5 * radius, y - 0.78 * radius))
    if contents.climbers:
        _draw_climbers(canvas, contents.climbers, centre, radius)
    else:
        stamp(canvas, _height(city.feet, radius), (x, y + _CLIMBERS_Y * radius))
    _draw_cubes(canvas, contents.cubes, contents.new_cubes or Counter(), centre, radius)


def _draw_climbers(
    canvas: Image.Image, climbers: Sequence[tuple[SeatColour, Climber]], centre: Point, radius: int
) -> None:
    pitch = min(0.56, 1.84 / len(climbers)) * radius
    size = min(0.46 * radius, pitch / 1.1)
    for (colour, climber), offset in zip(climbers, spaced(len(climbers), pitch), strict=True):
        piece = token(colour, size, climber.side, summited=climber.summited)
        stamp(canvas, piece, (centre[0] + offset, centre[1] + _CLIMBERS_Y * radius))


def _draw_cubes(
    canvas: Image.Image, cubes: Cubes, new: Counter[Colour], centre: Point, radius: int
) -> None:
    """One row of large cubes, two of smaller ones or, past that, a counted heap of each colour."""
    counts = Counter(sorted(cubes, key=list(Colour).index))
    size = (0.37 if len(cubes) <= 4 else 0.3) * radius
    if len(cubes) > _MOST_LOOSE_CUBES:
        pitch, first_row = 1.64 * size, 3
        pieces = [
            cube(colour, size, count=count, is_new=colour in new)
            for colour, count in counts.items()
        ]
    else:
        pitch, first_row = 1.03 * size, 5 if len(cubes) == _MOST_LOOSE_CUBES else 4
        pieces = [
            cube(colour, size, is_new=index >= count - new[colour])
            for colour, count in counts.items()
            for index in range(count)
        ]
    levels = (0.47, 0) if len(cubes) <= 4 else (0.39, 0.7)
    for row, level in zip((pieces[:first_row], pieces[first_row:]), levels, strict=True):
        placed = zip(row, spaced(len(row), pitch), strict=True)
        # From the right, so that no cube covers the corner mark of a new one.
        for piece, offset in reversed(list(placed)):
            stamp(canvas, piece, (centre[0] + offset, centre[1] + level * radius))


@sprite
def _city(city: City, accepts: tuple[Colour, ...], rim: Ink, radius: int) -> Image.Image:
    sketch = Sketch(2.2, 1.9, radius)
    sketch.polygon(hexagon(0.97), rim, grown=0.035)
    sketch.polygon(hexagon(_INSIDE + 0.025), WHITE)
    inks = [GOODS[colour] for colour in accepts] or [_ICE]
    for middle, ink in zip(spaced(len(inks), 2 / len(inks)), inks, strict=True):
        left, right = (_INSIDE * (middle + way / len(inks)) for way in (-1, 1))
        for y, tone in ((-1, ink), (1, mix(ink, NIGHT, 0.16))):
            edge = y * _INSIDE * APOTHEM
            sketch.polygon([(left, 0), (right, 0), (right / 2, edge), (left / 2, edge)], tone)

    for colour, x in zip(accepts, spaced(len(accepts), 1 / len(inks)), strict=True):
        size = min(0.25, 0.9 / len(accepts))
        sketch.write((x * 0.92, -0.68), LETTERS[colour], size, legible_on(GOODS[colour]))
    if not accepts:
        sketch.write((0, -0.66), "NEW" if city.kind is CityKind.NEW else "STEP", 0.21, NIGHT)

    plate = {CityKind.BASE: NIGHT, CityKind.SUMMIT: GOLD}.get(city.kind, PAPER)
    sketch.box((0, 0.055), 2.02, 0.35, WHITE if plate is NIGHT else NIGHT, corner=0.11)
    sketch.box((0, 0.055), 1.98, 0.31, plate, corner=0.09)
    name, size = sketch.fit(drawable(city.name, city.hex), 0.275, Weight.PLAIN, 1.9)
    sketch.write((0, 0.045), name, size, legible_on(plate), Weight.PLAIN)
    return sketch.finish()


@sprite
def _height(feet: int, radius: int) -> Image.Image:
    sketch = Sketch(1.3, 0.4, radius)
    sketch.box(ORIGIN, 1.14, 0.28, (*NIGHT, 170), corner=0.14)
    words, size = sketch.fit(f"{feet:,} ft", 0.215, Weight.PLAIN, 1.04)
    sketch.write(ORIGIN, words, size, WHITE, Weight.PLAIN)
    return sketch.finish()


@sprite
def _halo(radius: int) -> Image.Image:
    sketch = Sketch(2.4, 2.2, radius)
    sketch.polygon(hexagon(1), NIGHT, grown=0.13)
    sketch.polygon(hexagon(1), GOLD, grown=0.11)
    return sketch.finish()
