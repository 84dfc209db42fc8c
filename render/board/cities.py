"""Cities, and the climbers and cubes on them. Lengths count in the city's own radius."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from PIL import Image

from engine import City, CityKind, Climber, Colour
from render.board.walls import draw_walls
from render.geometry import (
    APOTHEM,
    ORIGIN,
    TOP,
    Layout,
    Point,
    hexagon,
    spaced,
    stands_alone,
    walled_edges,
)
from render.paint.canvas import Sketch, stamp
from render.paint.images import sprite
from render.paint.lettering import Weight, drawable, length
from render.paint.pieces import column_badge, cube, token
from render.palette import (
    DANGER,
    GOLD,
    GOODS,
    ICE,
    LETTERS,
    NIGHT,
    WHITE,
    Ink,
    legible_on,
    mix,
    plate_ink,
)
from render.seats import SeatColour

_SWELL = 1.16
_INSIDE = 0.93
_MOST_LOOSE_CUBES = 8

Party: TypeAlias = Sequence[tuple[SeatColour, Climber]]


class Contents(NamedTuple):
    """What a game adds to a printed city."""

    accepts: tuple[Colour, ...]
    column: str | None
    die: str | None = None
    """The roll that feeds a lettered column. A numbered column is named after its roll."""
    cubes: tuple[Colour, ...] = ()
    new_cubes: Counter[Colour] | None = None
    climbers: Party = ()


def draw_city(canvas: Image.Image, layout: Layout, city: City, contents: Contents) -> None:
    board = layout.board
    x, y = centre = layout.centres[city.hex]
    is_alone = stands_alone(board, city.hex)
    radius = round(layout.radius * (_SWELL if is_alone else 1))

    if contents.new_cubes:
        stamp(canvas, halo(radius), centre)
    draw_walls(canvas, board, {city.hex: centre}, radius)
    rim = DANGER if city.hex in board.death_zone else NIGHT
    stamp(canvas, city_hex(contents.accepts, rim, radius), centre)
    stamp(canvas, _name_plate(city, radius), centre)
    badge_at = (x - 0.55 * radius, y - 0.84 * radius)
    if contents.climbers:
        tallest = 0.42 if TOP in walled_edges(board, city.hex) else 0.56
        size = min(tallest, (1.8 if is_alone else 1.4) / len(contents.climbers)) * radius
        _draw_climbers(canvas, contents.climbers, (x, y - 0.43 * radius - 0.55 * size), size)
        facts = colours_and_height(contents.accepts, city.feet, 0.235 * radius)
        stamp(canvas, facts, (x, y - 0.275 * radius))
        if len(contents.climbers) > 1:
            badge_at = (x - facts.width / 2 - 0.19 * radius, y - 0.3 * radius)
    else:
        stamp(canvas, _small_print(city, contents.accepts, radius), (x, y - 0.45 * radius))
    if contents.column:
        badge = column_badge(contents.column, contents.die or contents.column, 0.37 * radius)
        stamp(canvas, badge, badge_at)
    _draw_cubes(canvas, contents.cubes, contents.new_cubes or Counter(), centre, radius)


def _draw_climbers(canvas: Image.Image, climbers: Party, at: Point, size: float) -> None:
    stamp(canvas, _ledge(len(climbers), size), at)
    for (colour, climber), offset in zip(climbers, spaced(len(climbers), 1.02 * size), strict=True):
        piece = token(colour, size, climber.side, summited=climber.summited)
        stamp(canvas, piece, (at[0] + offset, at[1]))


def _draw_cubes(
    canvas: Image.Image, cubes: tuple[Colour, ...], new: Counter[Colour], centre: Point, radius: int
) -> None:
    """Draw one row of large cubes, two of smaller ones, or else a counted heap of each colour."""
    counts = Counter(sorted(cubes, key=list(Colour).index))
    size = (0.37 if len(cubes) <= 4 else 0.3) * radius
    if len(cubes) > _MOST_LOOSE_CUBES:
        pitch, first_row = 1.64 * size, 3
        pieces = [
            cube(colour, size, count=count, is_new=colour in new)
            for colour, count in counts.items()
        ]
    else:
        pitch, first_row = 1.03 * size, {5: 3, 8: 5}.get(len(cubes), 4)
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
def city_hex(accepts: tuple[Colour, ...], rim: Ink, radius: int) -> Image.Image:
    sketch = Sketch(2.08, 1.8, radius)
    sketch.polygon(hexagon(0.97), rim, grown=0.035)
    sketch.polygon(hexagon(_INSIDE + 0.025), WHITE)
    inks = [GOODS[colour] for colour in accepts] or [ICE]
    for middle, ink in zip(spaced(len(inks), 2 / len(inks)), inks, strict=True):
        left, right = (_INSIDE * (middle + way / len(inks)) for way in (-1, 1))
        for y, tone in ((-1, ink), (1, mix(ink, NIGHT, 0.16))):
            edge = y * _INSIDE * APOTHEM
            sketch.polygon([(left, 0), (right, 0), (right / 2, edge), (left / 2, edge)], tone)
    return sketch.finish()


@sprite
def _name_plate(city: City, radius: int) -> Image.Image:
    sketch, plate = Sketch(2.08, 0.5, radius), plate_ink(city)
    sketch.box((0, 0.055), 2.02, 0.35, WHITE if plate is NIGHT else NIGHT, corner=0.11)
    sketch.box((0, 0.055), 1.98, 0.31, plate, corner=0.09)
    name, size = sketch.fit(drawable(city.name, city.hex), 0.275, Weight.PLAIN, 1.9)
    sketch.write((0, 0.045), name, size, legible_on(plate), Weight.PLAIN)
    return sketch.finish()


@sprite
def _small_print(city: City, accepts: tuple[Colour, ...], radius: int) -> Image.Image:
    """The letters of a city's colours, and its elevation."""
    sketch = Sketch(1.3, 0.7, radius)
    ground = GOODS[accepts[0]] if accepts else ICE
    if len(accepts) > 1:
        ground = NIGHT
        sketch.box((0, 0.16), 1.12, 0.25, (*ground, 190), corner=0.12)
    feet, size = sketch.fit(f"{city.feet:,} ft", 0.215, Weight.PLAIN, 1.04)
    sketch.write((0, 0.16), feet, size, legible_on(ground), Weight.PLAIN)

    for colour, x in zip(accepts, spaced(len(accepts), 1.1 / (len(accepts) or 1)), strict=True):
        size = min(0.34, 0.9 / len(accepts))
        sketch.write((x, -0.15), LETTERS[colour], size, legible_on(GOODS[colour]))
    if not accepts:
        sketch.write((0, -0.15), "NEW" if city.kind is CityKind.NEW else "STEP", 0.25, NIGHT)
    return sketch.finish()


@sprite
def colours_and_height(accepts: tuple[Colour, ...], feet: int, size: float) -> Image.Image:
    """A city's colours and elevation on one line, which leaves room above it for climbers."""
    height = f"{feet:,}"
    cell, room = 0.95, length(height, Weight.PLAIN) + 0.3
    width = cell * len(accepts) + room
    ground = NIGHT if len(accepts) > 1 else GOODS[accepts[0]] if accepts else ICE
    sketch = Sketch(width + 0.1, 1.12, size)
    sketch.box(ORIGIN, width + 0.1, 1.12, ground, corner=0.25)
    for index, colour in enumerate(accepts):
        at = (cell * (index + 0.5) - width / 2, 0)
        sketch.box(at, cell, 1.02, GOODS[colour], corner=0.1)
        sketch.write(at, LETTERS[colour], 1, legible_on(GOODS[colour]))
    sketch.write(((width - room) / 2, 0), height, 1, legible_on(ground), Weight.PLAIN)
    return sketch.finish()


@sprite
def _ledge(climbers: int, size: float) -> Image.Image:
    """A dark ground, against which climbers stand out on a city of any colour."""
    width = 1.02 * climbers + 0.1
    sketch = Sketch(width + 0.1, 1.2, size)
    sketch.box(ORIGIN, width, 1.1, NIGHT, corner=0.4)
    return sketch.finish()


@sprite
def halo(radius: int) -> Image.Image:
    """The gold rim around a city whose cubes have changed."""
    sketch = Sketch(2.4, 2.2, radius)
    sketch.polygon(hexagon(1), NIGHT, grown=0.13)
    sketch.polygon(hexagon(1), GOLD, grown=0.11)
    return sketch.finish()
