"""The look of one tile: its curves, and a clear spot for its label."""

from functools import cache, lru_cache
from itertools import pairwise
from math import cos, hypot, pi, sin

from PIL import Image

from engine import Hex, Tile
from render.cache import sprite
from render.layout import APOTHEM
from render.lettering import Weight
from render.palette import GOLD, NIGHT, PAPER, SLATE, Ink
from render.sketch import ORIGIN, Point, Sketch, hexagon, regular

_STEPS = 24
_CITY_OVERHANG = 0.18
_BED: Ink = (44, 42, 54)
_BALLAST: Ink = (214, 196, 164)
_FRESH: Ink = (255, 234, 140)
_FRESH_RIM: Ink = (206, 122, 0)
_EDGE_MIDDLES = regular(6, APOTHEM)
# How far Bézier handles reach toward the centre to trace a circular arc, by edges turned through.
_HANDLES = {1: 0.444, 2: 0.619, 3: 0.667}
_LABEL_SPOTS: list[Point] = [
    ORIGIN,
    *((0, y) for y in (-0.42, 0.42, -0.58, 0.58)),
    *((x, 0) for x in (-0.5, 0.5)),
    *((x, y) for x in (-0.3, 0.3) for y in (-0.3, 0.3)),
    *((x, y) for x in (-0.24, 0.24) for y in (-0.6, 0.6)),
]


@cache
def curve(start: int, end: int) -> list[Point]:
    """Points along the track from one edge to another, in radii from the centre of the hex."""
    (x0, y0), (x1, y1) = _EDGE_MIDDLES[start], _EDGE_MIDDLES[end]
    handle = 1 - _HANDLES[_sixths(start, end)]
    points = []
    for t in (step / _STEPS for step in range(_STEPS + 1)):
        near = (1 - t) ** 3 + 3 * (1 - t) ** 2 * t * handle
        far = t**3 + 3 * t**2 * (1 - t) * handle
        points.append((near * x0 + far * x1, near * y0 + far * y1))
    return points


@sprite
def tile_sprite(tile: Tile, radius: int) -> Image.Image:
    sketch = Sketch(2, 1.9, radius)
    for track in tile:
        points = _overshooting(track)
        if track != tile[0]:
            # A pale verge cuts through the track below, so that a crossing reads as a bridge.
            sketch.polygon(_ribbon(points[3:-3], 0.4), PAPER)
        pitch = _STEPS // 4 if _sixths(*track) == 1 else _STEPS // 6
        for index in range(pitch // 2, _STEPS, pitch):
            sketch.polygon(_sleeper(*curve(*track)[index - 1 : index + 2]), _BED)
        sketch.polygon(_ribbon(points, 0.2), _BED)
        sketch.polygon(_ribbon(points, 0.04), _BALLAST)
    return sketch.finish()


@sprite
def fresh_ground(radius: int) -> Image.Image:
    sketch = Sketch(2.1, 1.9, radius)
    sketch.polygon(hexagon(1.02), _FRESH_RIM)
    sketch.polygon(hexagon(0.94), _FRESH)
    return sketch.finish()


@sprite
def glow(track: tuple[int, int], radius: int) -> Image.Image:
    """A piece of track that has just been climbed."""
    sketch = Sketch(2, 2, radius)
    sketch.polygon(_ribbon(_overshooting(track), 0.4), NIGHT)
    sketch.polygon(_ribbon(_overshooting(track), 0.29), GOLD)
    return sketch.finish()


@sprite
def arrowhead(ink: Ink, degrees: int, radius: int) -> Image.Image:
    angle = degrees * pi / 180
    corners = [
        (x * cos(angle) - y * sin(angle), x * sin(angle) + y * cos(angle))
        for x, y in ((0.2, 0), (-0.15, 0.19), (-0.07, 0), (-0.15, -0.19))
    ]
    sketch = Sketch(0.7, 0.7, radius)
    sketch.polygon(corners, NIGHT, grown=0.045)
    sketch.polygon(corners, ink)
    return sketch.finish()


@sprite
def label_tag(place: Hex, radius: int) -> Image.Image:
    """A label on a ground of its own, for a tile that may leave it no clear spot."""
    width = 0.13 + 0.165 * len(place)
    sketch = Sketch(width + 0.1, 0.4, radius)
    sketch.box(ORIGIN, width, 0.3, PAPER, corner=0.1)
    sketch.write(ORIGIN, place, 0.28, SLATE, Weight.PLAIN)
    return sketch.finish()


@lru_cache(maxsize=2048)
def label_spot(tile: Tile, city_edges: tuple[int, ...]) -> Point:
    """The first spot that is well clear of track and cities or, failing that, the clearest."""
    obstacles = [(point, 0.0) for track in tile for point in curve(*track)[::2]]
    obstacles += [(_EDGE_MIDDLES[edge], _CITY_OVERHANG) for edge in city_edges]

    def clearance(spot: Point) -> float:
        gaps = (
            hypot(max(abs(x - spot[0]) - 0.25, 0), max(abs(y - spot[1]) - 0.11, 0)) - bulk
            for (x, y), bulk in obstacles
        )
        return min([0.24, *gaps])

    return max(_LABEL_SPOTS, key=clearance)


def _sixths(start: int, end: int) -> int:
    return min((start - end) % 6, (end - start) % 6)


def _sleeper(before: Point, at: Point, after: Point) -> list[Point]:
    dx, dy = after[0] - before[0], after[1] - before[1]
    reach = 0.036 / hypot(dx, dy)
    return _ribbon([(at[0] + way * dx * reach, at[1] + way * dy * reach) for way in (-1, 1)], 0.31)


def _overshooting(track: tuple[int, int]) -> list[Point]:
    """The curve, run a little past both edges so that no seam shows between tiles."""
    points = curve(*track)
    (x0, y0), (x1, y1) = points[0], points[-1]
    return [(1.02 * x0, 1.02 * y0), *points, (1.02 * x1, 1.02 * y1)]


def _ribbon(points: list[Point], width: float) -> list[Point]:
    """The outline of a band along some points, cut square at its ends."""
    steps = list(pairwise(points))
    left, right = [], []
    for (x, y), (before, _), (_, after) in zip(
        points, [steps[0], *steps], [*steps, steps[-1]], strict=True
    ):
        dx, dy = after[0] - before[0], after[1] - before[1]
        reach = width / 2 / hypot(dx, dy)
        left.append((x + dy * reach, y - dx * reach))
        right.append((x - dy * reach, y + dx * reach))
    return left + right[::-1]
