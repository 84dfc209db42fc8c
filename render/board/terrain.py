"""The printed board under the pieces: sky, far ranges, the mountain, rock and the Death Zone."""

from collections.abc import Collection
from math import ceil
from random import Random

from PIL import Image, ImageDraw, ImageFilter

from engine import Hex, Terrain
from render.geometry import Layout, Point, death_zone, hexagon
from render.paint.canvas import Sketch, stamp
from render.paint.images import backdrop, quantise, sprite
from render.paint.lettering import Weight, text
from render.palette import DANGER, DEADLY_ROCK, PAPER, ROCK, ROSE, SKY, SLATE, WHITE, Ink, mix, ramp
from render.scenery import (
    CRAG_PATTERNS,
    FAR_RANGES,
    RANGE_HEIGHT,
    SAG,
    cord_of,
    crags,
    facets,
    far_range,
    flags_on,
    horizon_of,
    peak_of,
    room_for_sign,
    skyline_of,
)


@backdrop
def printed_board(layout: Layout) -> Image.Image:
    """The board with nothing on it. It has a palette, and so takes a quarter of the memory."""
    canvas = paint_scenery(layout)
    sign = room_for_sign(layout, death_zone(layout.board))
    draw_terrain(canvas, layout, bare=sign)
    if sign:
        _write_sign(canvas, layout, sign)
    return quantise(canvas)


def draw_terrain(canvas: Image.Image, layout: Layout, bare: Collection[Hex] = ()) -> None:
    board, radius = layout.board, layout.radius
    zone = death_zone(board)
    chance = Random(3)
    for place, centre in layout.centres.items():
        if board.terrain[place] in (Terrain.IMPASSABLE, Terrain.ROUTE):
            is_bare = place in bare or board.terrain[place] is Terrain.ROUTE
            pattern = None if is_bare else chance.randrange(CRAG_PATTERNS)
            stamp(canvas, _rock(radius, DEADLY_ROCK if place in zone else ROCK, pattern), centre)
        else:
            stamp(canvas, _ground(radius, is_deadly=place in zone), centre)
    for place in sorted(zone & layout.centres.keys()):
        for edge, neighbour in enumerate(board.grid.neighbours[place]):
            if neighbour not in zone:
                stamp(canvas, _boundary(radius, edge), layout.centres[place])


def _write_sign(canvas: Image.Image, layout: Layout, places: list[Hex]) -> None:
    radius = layout.radius
    xs, ys = zip(*(layout.centres[place] for place in places), strict=True)
    x, y = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
    height = layout.board.death_zone_height
    detail = "links take engine 2" if height is None else f"above {height:,} ft"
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
        for ink_of_face, corners in crags(pattern, ink):
            sketch.polygon(corners, ink_of_face)
    return sketch.finish()


@sprite
def _boundary(radius: int, edge: int) -> Image.Image:
    corners = hexagon(1)
    sketch = Sketch(2.2, 2, radius)
    sketch.line([corners[edge], corners[(edge + 1) % 6]], 0.085, DANGER)
    return sketch.finish()


def paint_scenery(layout: Layout) -> Image.Image:
    peak = peak_of(layout)
    skyline = skyline_of(layout, peak)
    horizon = horizon_of(layout, skyline)
    faces = _faces(layout, peak)
    canvas = _sky(layout.size, horizon)
    for depth, sunlit, shaded in FAR_RANGES:
        _paint_range(canvas, horizon * depth, sunlit, shaded)
    for edge in (0, canvas.width) if 0 < peak[0] < canvas.width else ():
        _hang_flags(canvas, (peak[0], peak[1] + 14), (edge, peak[1] + 1.1 * layout.radius))
    canvas.paste(faces, mask=_below(skyline, layout.size))
    return canvas


def _sky(size: tuple[int, int], horizon: float) -> Image.Image:
    column = Image.new("RGB", (1, size[1]))
    column.putdata([ramp(SKY, y / horizon) for y in range(size[1])])
    return column.resize(size, Image.Resampling.NEAREST)


def _below(ridge: list[Point], size: tuple[int, int]) -> Image.Image:
    """A mask of all that lies below a ridge."""
    width, depth = size[0], min(ceil(max(y for _, y in ridge)), size[1])
    edge = Image.new("L", (2 * width, 2 * depth))
    outline = [*ridge, (ridge[-1][0], size[1]), (ridge[0][0], size[1])]
    ImageDraw.Draw(edge).polygon([(2 * x, 2 * y) for x, y in outline], 255)
    mask = Image.new("L", size, 255)
    mask.paste(edge.reduce(2))
    return mask


def _faces(layout: Layout, peak: Point) -> Image.Image:
    image = Image.new("RGB", layout.size)
    draw = ImageDraw.Draw(image)
    for ink, corners in facets(layout, peak, layout.size[1]):
        draw.polygon(corners, ink)
    return image.filter(ImageFilter.BoxBlur(0.5))


def _paint_range(canvas: Image.Image, level: float, sunlit: Ink, shaded: Ink) -> None:
    sketch = Sketch(canvas.width, RANGE_HEIGHT, 1, zoom=2)
    for ink, corners in far_range(canvas.width, level, sunlit, shaded):
        sketch.polygon(corners, ink)
    canvas.paste(mix(sunlit, shaded, 0.7), (0, round(level + RANGE_HEIGHT * 0.7), *canvas.size))
    stamp(canvas, sketch.finish(), (canvas.width / 2, level + RANGE_HEIGHT / 4))


def _hang_flags(canvas: Image.Image, start: Point, end: Point) -> None:
    span, drop = end[0] - start[0], end[1] - start[1]
    cord, sketch = cord_of(span, drop), Sketch(abs(span) + 20, drop + 4 * SAG, 1, zoom=2)
    for ink, corners in flags_on(cord):
        sketch.polygon(corners, ink)
    sketch.line(cord, 1.5, PAPER)
    stamp(canvas, sketch.finish(), (start[0] + span / 2, start[1] + drop / 2))
