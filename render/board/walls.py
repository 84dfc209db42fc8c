"""The thick lines that track may not cross."""

from collections.abc import Mapping

from PIL import Image

from engine import Board, Hex
from render.geometry import WALL_CASING, WALL_WIDTH, Layout, Point, wall_lines
from render.paint.canvas import Sketch, stamp
from render.paint.images import sprite
from render.palette import WALL, WHITE, Ink

_LAYERS = ((WALL_CASING, WHITE), (WALL_WIDTH, WALL))


def draw_open_walls(canvas: Image.Image, layout: Layout) -> None:
    """Draw the walls that touch no city. Each city draws its own."""
    board = layout.board
    centres = {place: at for place, at in layout.centres.items() if place not in board.city_at}
    draw_walls(canvas, board, centres, layout.radius)


def draw_walls(
    canvas: Image.Image, board: Board, centres: Mapping[Hex, Point], radius: int
) -> None:
    """Draw the walls of some hexes. All the casings go first, so that walls join unbroken."""
    for width, ink in _LAYERS if board.walls else ():
        for place, centre in centres.items():
            for line in wall_lines(board, place):
                stamp(canvas, _stroke(line, width, ink, radius), centre)


def wall_sample(size: int) -> Image.Image:
    sketch = Sketch(1.1, 1, size)
    for width, ink in _LAYERS:
        sketch.line([(-0.3, 0), (0.3, 0)], 1.5 * width, ink)
    return sketch.finish()


@sprite
def _stroke(line: tuple[Point, Point], width: float, ink: Ink, radius: int) -> Image.Image:
    sketch = Sketch(2.6, 2.3, radius)
    sketch.line(line, width, ink)
    return sketch.finish()
