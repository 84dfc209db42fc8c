"""Where each hex falls in the picture."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from math import ceil, dist, sqrt

from engine import Board, Hex, Side, Terrain
from render.sketch import Point

WIDTH = 1520
HEADER_HEIGHT = 112
APOTHEM = sqrt(3) / 2

_MARGIN = 22
_HEADROOM = 1.3
_LARGEST_RADIUS = 108
_SMALLEST_RADIUS = 40
_PREFERRED_HEIGHT = 1600
_CLOSE_WIDTH = 1400
_CLOSE_HEIGHT = 2600


@dataclass(frozen=True, eq=False)
class Layout:
    board: Board
    size: tuple[int, int]
    radius: int
    """From the centre of a hex to a corner, in pixels."""
    land: Mapping[Hex, Point]
    """The centre of every hex of the mountain, in or out of view."""
    centres: Mapping[Hex, Point]
    """The centres of those in view."""


@lru_cache(maxsize=16)
def lay_out(board: Board, side: Side | None) -> Layout:
    """The whole mountain, or a close view of one side."""
    land = {place: _spot(board, place) for place in board.terrain if _is_land(board, place)}
    shown = _around(board, side, land) if side else land
    (left, top), (right, bottom) = _bounds(list(shown.values()))
    across, down = 1.5 * (right - left) + 2, APOTHEM * (bottom - top + 2)

    width, height = (_CLOSE_WIDTH, _CLOSE_HEIGHT) if side else (WIDTH, _PREFERRED_HEIGHT)
    fitting = min((width - 2 * _MARGIN) / across, height / down, _LARGEST_RADIUS)
    # Whole steps between hexes let the track on neighbouring tiles meet exactly.
    radius = max(int(fitting) // 2 * 2, _SMALLEST_RADIUS)
    step_x, step_y = 1.5 * radius, int(APOTHEM * radius)

    width = max(width, ceil(across * radius) + 2 * _MARGIN)
    first_x = (width - step_x * (right - left)) // 2
    first_y = HEADER_HEIGHT + round(_HEADROOM * radius) + step_y
    height = round(first_y + step_y * (bottom - top + 1) + radius / 2)
    centres = {
        place: (first_x + step_x * (x - left), first_y + step_y * (y - top))
        for place, (x, y) in land.items()
    }
    return Layout(
        board, (width, height), radius, centres, {place: centres[place] for place in shown}
    )


@lru_cache(maxsize=16)
def lay_out_at(board: Board, radius: int) -> Layout:
    """The whole mountain with hexes of a given size, from which any part can be cut."""
    spots = {place: _spot(board, place) for place in board.terrain if _is_land(board, place)}
    step_x, step_y = 3 * radius // 2, int(APOTHEM * radius)
    land = {place: (step_x * x, step_y * y) for place, (x, y) in spots.items()}
    size = (step_x * board.grid.columns, 2 * step_y * board.grid.rows)
    return Layout(board, size, radius, land, land)


def _is_land(board: Board, place: Hex) -> bool:
    return board.terrain[place] is not Terrain.SKY


def _spot(board: Board, place: Hex) -> Point:
    """A hex's place in columns and half rows."""
    column, row = board.grid.places[place]
    return (column, 2 * row + board.grid.is_low(column))


def _around(board: Board, side: Side, land: Mapping[Hex, Point]) -> Mapping[Hex, Point]:
    """The smallest block that holds a side's cities and the ground that is nearest to them."""

    def nearest_side(place: Hex) -> Side:
        return min(board.cities, key=lambda city: dist(scaled[city.hex], scaled[place])).side

    scaled = {place: (1.5 * x, APOTHEM * y) for place, (x, y) in land.items()}
    own = [land[place] for place in (*board.ground, *board.city_at) if nearest_side(place) is side]
    (left, top), (right, bottom) = _bounds(own or list(land.values()))
    return {
        place: (x, y) for place, (x, y) in land.items() if left <= x <= right and top <= y <= bottom
    }


def _bounds(points: list[Point]) -> tuple[Point, Point]:
    xs, ys = zip(*points, strict=True)
    return (min(xs), min(ys)), (max(xs), max(ys))
