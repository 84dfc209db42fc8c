"""The bare mountain under a close-up, kept in squares from which any frame is put together."""

from dataclasses import replace
from itertools import product

from PIL import Image, ImageDraw

from engine import Terrain
from render.cache import backdrop
from render.close.boxes import Box
from render.layout import Layout
from render.palette import SKY, ramp
from render.scenery import SHADED, SUNLIT
from render.sketch import hexagon
from render.terrain import draw_terrain

_SQUARE = 384


def ground(layout: Layout, frame: Box) -> Image.Image:
    left, top, right, bottom = map(int, frame)
    canvas = Image.new("RGB", (right - left, bottom - top))
    across = range(left - left % _SQUARE, right, _SQUARE)
    down = range(top - top % _SQUARE, bottom, _SQUARE)
    for x, y in product(across, down):
        canvas.paste(_square(layout, x, y), (x - left, y - top))
    return canvas


def cut(layout: Layout, frame: Box, margin: float) -> Layout:
    """The hexes whose centres are within a margin of a frame, placed from its corner."""
    left, top, right, bottom = frame.grown(margin)
    centres = {
        place: (x - frame.left, y - frame.top)
        for place, (x, y) in layout.centres.items()
        if left <= x <= right and top <= y <= bottom
    }
    return replace(layout, size=(int(frame.width), int(frame.height)), centres=centres)


@backdrop
def _square(layout: Layout, left: int, top: int) -> Image.Image:
    """Kept with a palette, in which it takes a quarter of the memory."""
    canvas = Image.new("RGB", (_SQUARE, _SQUARE), SKY[2])
    near = cut(layout, Box(left, top, left + _SQUARE, top + _SQUARE), 1.1 * layout.radius)
    grid = layout.board.grid
    foot = [y for place, (_, y) in layout.centres.items() if grid.places[place][1] == grid.rows - 1]
    if foot:
        canvas.paste(SHADED[-1], (0, min(round(min(foot)) - top, _SQUARE), *canvas.size))
    _paint_slopes(canvas, near)
    # Crags are dealt out in order, so with all the rock each is the same in every square.
    centres = {
        place: (x - left, y - top)
        for place, (x, y) in layout.centres.items()
        if place in near.centres or layout.board.terrain[place] is Terrain.IMPASSABLE
    }
    draw_terrain(canvas, replace(near, centres=centres))
    return canvas.quantize(dither=Image.Dither.NONE)


def _paint_slopes(canvas: Image.Image, layout: Layout) -> None:
    """From snow down to pasture, as on the whole board, so that height can be told at a glance."""
    draw, grid, corners = ImageDraw.Draw(canvas), layout.board.grid, hexagon(layout.radius)
    for place, (x, y) in layout.centres.items():
        ink = ramp(SUNLIT, grid.places[place][1] / grid.rows)
        draw.polygon([(x + right, y + down) for right, down in corners], ink)
