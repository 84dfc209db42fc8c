"""The look of one tile: its curves, and a clear spot for its label."""

from functools import cache
from itertools import pairwise
from math import cos, hypot, pi, sin

from PIL import Image

from engine.base.tiles import Tile, Track
from render.cache import sprite
from render.layout import APOTHEM
from render.palette import GOLD, NIGHT, PAPER, Ink
from render.sketch import ORIGIN, Point, Sketch, hexagon, regular

LABEL_SIZE = 0.3

_STEPS = 24
_BED: Ink = (44, 42, 54)
_FRESH: Ink = (255, 234, 140)
_FRESH_RIM: Ink = (206, 122, 0)
_EDGE_MIDDLES = regular(6, APOTHEM)
# How far Bézier handles reach toward the centre to trace a circular arc, by edges turned through.
_HANDLES = {1: 0.444, 2: 0.619, 3: 0.667}
_LABEL_SPOTS: list[Point] = [
    ORIGIN,
    *((0, y) for y in (-0.42, 0.42, -0.58, 0.58)),
    *((x, 0) for x in (-0.47, 0.47)),
    *((x, y) for x in (-0.3, 0.3) for y in (-0.3, 0.3)),
    *((x, y) for x in (-0.24, 0.24) for y in (-0.56, 0.56)),
]


@cache
def curve(start: int, end: int) -> list[Point]:
    """Points along the track from one edge to another, in radii from the centre of the hex."""
    (x0, y0), (x1, y1) = _EDGE_MIDDLES[start], _EDGE_MIDDLES[end]
    handle = 1 - _HANDLES[min((start - end) % 6, (end - start) % 6)]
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
        # The pale verge cuts through any track below, so that a crossing reads as a bridge.
        sketch.polygon(_ribbon(points[1:-1], 0.36), PAPER)
        sketch.polygon(_ribbon(points, 0.23), _BED)
        for start in range(2, _STEPS, _STEPS // 4):
            sketch.polygon(_ribbon(points[start + 1 : start + 4], 0.06), PAPER)
    return sketch.finish()


@sprite
def fresh_ground(radius: int) -> Image.Image:
    sketch = Sketch(2.1, 1.9, radius)
    sketch.polygon(hexagon(1.02), _FRESH_RIM)
    sketch.polygon(hexagon(0.94), _FRESH)
    return sketch.finish()


@sprite
def glow(track: Track, radius: int) -> Image.Image:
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


@cache
def label_spot(tile: Tile) -> Point:
    """The first spot that is well clear of the track or, failing that, the clearest."""

    def clearance(spot: Point) -> float:
        gaps = (
            hypot(max(abs(x - spot[0]) - 0.27, 0), max(abs(y - spot[1]) - 0.11, 0))
            for track in tile
            for x, y in curve(*track)
        )
        return min([0.24, *gaps])

    return max(_LABEL_SPOTS, key=clearance)


def _overshooting(track: Track) -> list[Point]:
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
