"""The printed board under the pieces: open ground, rock and the Death Zone."""

from collections.abc import Collection
from itertools import groupby
from random import Random

from PIL import Image

from engine import Board, Hex, Terrain
from render.cache import backdrop, sprite
from render.layout import Layout
from render.lettering import Weight, text
from render.palette import DANGER, ROSE, SLATE, WHITE, Ink, mix
from render.png import quantise
from render.scenery import paint_scenery
from render.sketch import Point, Sketch, hexagon, stamp

_ROCK: Ink = (84, 94, 116)
_DEADLY_ROCK: Ink = (104, 58, 82)
_CRAG_PATTERNS = 5
_SHORTEST_SIGN = 3


@backdrop
def printed_board(layout: Layout) -> Image.Image:
    """Kept with a palette, in which it takes a quarter of the memory."""
    canvas = paint_scenery(layout)
    sign = _room_for_sign(layout, _death_zone(layout.board))
    draw_terrain(canvas, layout, bare=sign)
    if sign:
        _write_sign(canvas, layout, sign)
    return quantise(canvas)


def draw_terrain(canvas: Image.Image, layout: Layout, bare: Collection[Hex] = ()) -> None:
    board, radius = layout.board, layout.radius
    zone = _death_zone(board)
    chance = Random(3)
    for place, centre in layout.centres.items():
        if board.terrain[place] in (Terrain.IMPASSABLE, Terrain.ROUTE):
            is_bare = place in bare or board.terrain[place] is Terrain.ROUTE
            pattern = None if is_bare else chance.randrange(_CRAG_PATTERNS)
            stamp(canvas, _rock(radius, _DEADLY_ROCK if place in zone else _ROCK, pattern), centre)
        else:
            stamp(canvas, _ground(radius, is_deadly=place in zone), centre)
    for place in sorted(zone & layout.centres.keys()):
        for edge, neighbour in enumerate(board.grid.neighbours[place]):
            if neighbour not in zone:
                stamp(canvas, _boundary(radius, edge), layout.centres[place])


def _death_zone(board: Board) -> set[Hex]:
    """The hexes to colour, with the rock and routes that lie above all safe ground."""
    marked = {place for place, kind in board.terrain.items() if kind is Terrain.DEATH_ZONE}
    marked |= board.death_zone
    if not marked:
        return marked
    safe = (board.ground | board.city_at.keys()) - marked
    first_safe_row = min((board.grid.places[place][1] for place in safe), default=board.grid.rows)
    return marked | {
        place
        for place, (_, row) in board.grid.places.items()
        if row < first_safe_row and board.terrain[place] is not Terrain.SKY
    }


def _room_for_sign(layout: Layout, zone: set[Hex]) -> list[Hex]:
    """The middle of the longest row of Death Zone rock, if the zone's name fits on it."""
    board, grid = layout.board, layout.board.grid
    rock = {place for place in zone if board.terrain[place] is Terrain.IMPASSABLE}
    rock &= layout.centres.keys()
    rows = ([grid.labels[x, y] for x in range(grid.columns)] for y in reversed(range(grid.rows)))
    runs = [
        list(run) for row in rows for is_rock, run in groupby(row, rock.__contains__) if is_rock
    ]
    run = max(runs, key=len, default=[])
    spare = max(len(run) - _SHORTEST_SIGN, 0) // 2
    return run[spare : len(run) - spare] if len(run) >= _SHORTEST_SIGN else []


def _write_sign(canvas: Image.Image, layout: Layout, places: list[Hex]) -> None:
    radius = layout.radius
    xs, ys = zip(*(layout.centres[place] for place in places), strict=True)
    x, y = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
    detail = f"above {layout.board.death_zone_above:,} ft"
    stamp(canvas, text("DEATH ZONE", 0.44 * radius, WHITE, Weight.HEAVY), (x, y - 0.12 * radius))
    stamp(canvas, text(detail, 0.25 * radius, ROSE), (x, y + 0.22 * radius))


@sprite
def _ground(radius: int, *, is_deadly: bool) -> Image.Image:
    sketch = Sketch(2.1, 1.9, radius)
    sketch.polygon(hexagon(1), (*SLATE, 150))
    sketch.polygon(hexagon(0.978), (*ROSE, 225) if is_deadly else (*WHITE, 85))
    return sketch.finish()


@sprite
def _rock(radius: int, ink: Ink, pattern: int | None) -> Image.Image:
    sketch = Sketch(2.1, 1.9, radius)
    sketch.polygon(hexagon(1.012), ink)
    if pattern is not None:
        chance = Random(pattern)
        lean = chance.choice((-1, 1))
        for x, foot, tall in ((0.3, 0.3, 0.74), (-0.16, 0.46, 1.0), (0.3, 0.58, 0.5)):
            _crag(sketch, (lean * x, foot), tall * chance.uniform(0.85, 1.08), ink)
    return sketch.finish()


def _crag(sketch: Sketch, foot: Point, tall: float, rock: Ink) -> None:
    def face(*corners: Point) -> list[Point]:
        return [(foot[0] + x * tall, foot[1] - y * tall) for x, y in corners]

    sketch.polygon(face((0, 1), (0.54, 0), (-0.54, 0)), mix(rock, (10, 14, 34), 0.36))
    sketch.polygon(face((0, 1), (-0.06, 0.55), (0.1, 0), (-0.54, 0)), mix(rock, WHITE, 0.2))
    sketch.polygon(face((0, 1), (0.2, 0.63), (0.08, 0.7), (-0.05, 0.6)), mix(rock, WHITE, 0.45))
    sketch.polygon(face((0, 1), (-0.05, 0.6), (-0.11, 0.7), (-0.2, 0.63)), mix(rock, WHITE, 0.85))


@sprite
def _boundary(radius: int, edge: int) -> Image.Image:
    corners = hexagon(1)
    sketch = Sketch(2.2, 2, radius)
    sketch.line([corners[edge], corners[(edge + 1) % 6]], 0.085, DANGER)
    return sketch.finish()
