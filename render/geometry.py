"""Where hexes, track and pieces lie. Nothing here draws, so any kind of picture can use it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from math import ceil, cos, dist, hypot, pi, sin, sqrt
from typing import TypeAlias

from engine import Board, Hex, Side, State, Terrain, Tile

Point: TypeAlias = tuple[float, float]
Way: TypeAlias = tuple[Hex, ...]
"""The hexes of a link or Summit route, with its two cities."""

ORIGIN: Point = (0, 0)

BOARD_WIDTH = 1520
BOARD_HEADER_HEIGHT = 112
APOTHEM = sqrt(3) / 2
TOP, BOTTOM = 0, 3
"""Edges of a hex."""

_MARGIN = 22
_HEADROOM = 1.3
_LARGEST_RADIUS = 108
_SMALLEST_RADIUS = 40
_PREFERRED_HEIGHT = 1600
_CLOSE_WIDTH = 1400
_CLOSE_HEIGHT = 2600

WALL_WIDTH, WALL_CASING = 0.17, 0.27
"""In radii. The pale casing sets a wall off from rock, track and a city's rim."""

CURVE_STEPS = 24
_CITY_OVERHANG = 0.18
# How far Bézier handles reach toward the centre to trace a circular arc, by edges turned through.
_HANDLES = {1: 0.444, 2: 0.619, 3: 0.667}
_LABEL_SPOTS: list[Point] = [
    ORIGIN,
    *((0, y) for y in (-0.42, 0.42, -0.58, 0.58)),
    *((x, 0) for x in (-0.5, 0.5)),
    *((x, y) for x in (-0.3, 0.3) for y in (-0.3, 0.3)),
    *((x, y) for x in (-0.24, 0.24) for y in (-0.6, 0.6)),
]


def spaced(count: int, pitch: float) -> list[float]:
    """The offsets of things in a row centred on zero."""
    return [(index - (count - 1) / 2) * pitch for index in range(count)]


def regular(sides: int, radius: float, *, turn: float = 0) -> list[Point]:
    """A regular polygon with a corner straight up, turned by this share of one side."""
    angles = (2 * pi * (corner + turn) / sides for corner in range(sides))
    return [(radius * sin(angle), -radius * cos(angle)) for angle in angles]


def hexagon(radius: float) -> list[Point]:
    """A hexagon that is flat on top. Edge n runs from corner n to the next."""
    return regular(6, radius, turn=-0.5)


def star(radius: float) -> list[Point]:
    tips, notches = regular(5, radius), regular(5, radius * 0.46, turn=0.5)
    return [corner for pair in zip(tips, notches, strict=True) for corner in pair]


@dataclass(frozen=True, eq=False)
class Layout:
    """Where each hex of a board falls in a picture of some size."""

    board: Board
    size: tuple[int, int]
    radius: int
    """From the centre of a hex to a corner, in pixels."""
    land: Mapping[Hex, Point]
    """The centre of every hex of the mountain, in or out of view."""
    centres: Mapping[Hex, Point]
    """The centres of the hexes in view."""

    def point(self, place: Hex, offset: Point) -> Point:
        """The point at an offset from the centre of a hex, which is given in radii."""
        (x, y), (right, down) = self.centres[place], offset
        return (x + right * self.radius, y + down * self.radius)

    def beyond(self, place: Hex, edge: int, hexes: float) -> Point:
        """The point that lies so many hexes from a centre, in the direction of an edge."""
        return self.point(place, regular(6, 2 * APOTHEM * hexes)[edge])


@lru_cache(maxsize=16)
def lay_out(board: Board, side: Side | None) -> Layout:
    """Fit the whole mountain into a picture, or a close view of one side."""
    land = _land(board)
    shown = side_of(board, side) if side else land
    (left, top), (right, bottom) = bounds(list(shown.values()))
    across, down = 1.5 * (right - left) + 2, APOTHEM * (bottom - top + 2)

    width, height = (_CLOSE_WIDTH, _CLOSE_HEIGHT) if side else (BOARD_WIDTH, _PREFERRED_HEIGHT)
    fitting = min((width - 2 * _MARGIN) / across, height / down, _LARGEST_RADIUS)
    # Whole steps between hexes let the track on neighbouring tiles meet exactly.
    radius = max(int(fitting) // 2 * 2, _SMALLEST_RADIUS)
    step_x, step_y = 1.5 * radius, int(APOTHEM * radius)

    width = max(width, ceil(across * radius) + 2 * _MARGIN)
    first_x = (width - step_x * (right - left)) // 2
    first_y = BOARD_HEADER_HEIGHT + round(_HEADROOM * radius) + step_y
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
    """Lay out the whole mountain with hexes of a given size, so that any part can be cut out."""
    step_x, step_y = 3 * radius // 2, int(APOTHEM * radius)
    land = {place: (step_x * x, step_y * y) for place, (x, y) in _land(board).items()}
    size = (step_x * board.grid.columns, 2 * step_y * board.grid.rows)
    return Layout(board, size, radius, land, land)


def _land(board: Board) -> dict[Hex, Point]:
    """Where each hex of the mountain lies, in columns and half rows."""
    land = (place for place, terrain in board.terrain.items() if terrain is not Terrain.SKY)
    places = {place: board.grid.places[place] for place in land}
    return {place: (x, 2 * y + board.grid.is_low(x)) for place, (x, y) in places.items()}


def side_of(board: Board, side: Side) -> Mapping[Hex, Point]:
    """The smallest block that holds a side's cities and the ground that is nearest to them."""

    def nearest_side(place: Hex) -> Side:
        return min(board.cities, key=lambda city: dist(scaled[city.hex], scaled[place])).side

    land = _land(board)
    scaled = {place: (1.5 * x, APOTHEM * y) for place, (x, y) in land.items()}
    own = [land[place] for place in (*board.ground, *board.city_at) if nearest_side(place) is side]
    (left, top), (right, bottom) = bounds(own or list(land.values()))
    return {
        place: (x, y) for place, (x, y) in land.items() if left <= x <= right and top <= y <= bottom
    }


def bounds(points: list[Point]) -> tuple[Point, Point]:
    xs, ys = zip(*points, strict=True)
    return (min(xs), min(ys)), (max(xs), max(ys))


_EDGE_MIDDLES = regular(6, APOTHEM)


@cache
def curve(start: int, end: int) -> list[Point]:
    """Points along the track from one edge to another, in radii from the centre of the hex."""
    (x0, y0), (x1, y1) = _EDGE_MIDDLES[start], _EDGE_MIDDLES[end]
    handle = 1 - _HANDLES[edges_apart(start, end)]
    points = []
    for t in (step / CURVE_STEPS for step in range(CURVE_STEPS + 1)):
        near = (1 - t) ** 3 + 3 * (1 - t) ** 2 * t * handle
        far = t**3 + 3 * t**2 * (1 - t) * handle
        points.append((near * x0 + far * x1, near * y0 + far * y1))
    return points


@lru_cache(maxsize=2048)
def label_spot(tile: Tile, beside_cities: tuple[int, ...]) -> Point:
    """Where a tile's label goes: the first spot clear of track and cities, or else the clearest."""
    obstacles = [(point, 0.0) for track in tile for point in curve(*track)[::2]]
    obstacles += [(_EDGE_MIDDLES[edge], _CITY_OVERHANG) for edge in beside_cities]

    def clearance(spot: Point) -> float:
        gaps = (
            hypot(max(abs(x - spot[0]) - 0.25, 0), max(abs(y - spot[1]) - 0.11, 0)) - bulk
            for (x, y), bulk in obstacles
        )
        return min([0.24, *gaps])

    return max(_LABEL_SPOTS, key=clearance)


def handles(start: int, end: int) -> list[Point]:
    """The four points of the Bézier curve that `curve` traces."""
    (x0, y0), (x1, y1) = _EDGE_MIDDLES[start], _EDGE_MIDDLES[end]
    share = 1 - _HANDLES[edges_apart(start, end)]
    return [(x0, y0), (share * x0, share * y0), (share * x1, share * y1), (x1, y1)]


def edges_apart(start: int, end: int) -> int:
    return min((start - end) % 6, (end - start) % 6)


def track_along(board: Board, way: Way) -> Iterator[tuple[Hex, int, int]]:
    """Each hex between a way's two cities, with the edges where a climber enters and leaves."""
    for before, place, after in zip(way, way[1:], way[2:], strict=False):
        entry, way_out = (board.grid.edge_toward(place, each) for each in (before, after))
        if entry is not None and way_out is not None:
            yield place, entry, way_out


def ways_from(state: State, city: Hex) -> list[Way]:
    """The links and the Summit route that leave a city, each from that city to the next."""
    links = [(city, *trail.hexes, trail.city) for trail in state.trails_from(city) if trail.city]
    return [*links, *_summit_ways(state.board, city)]


def way_between(state: State, start: Hex, end: Hex) -> Way:
    ways = (*_summit_ways(state.board, start), *ways_from(state, start))
    return next((way for way in ways if way[-1] == end), ())


def _summit_ways(board: Board, city: Hex) -> list[Way]:
    ups = [(route.step, *route.via, route.summit) for route in board.routes]
    return [way for up in ups for way in (up, up[::-1]) if way[0] == city]


def stands_alone(board: Board, city: Hex) -> bool:
    """Whether a city touches no other, and so may be drawn a little larger than its hex."""
    return board.city_at.keys().isdisjoint(board.grid.neighbours[city])


def walled_edges(board: Board, place: Hex) -> list[int]:
    return [board.grid.neighbours[place].index(each) for each in board.walled_off(place)]


def wall_lines(board: Board, place: Hex) -> tuple[tuple[Point, Point], ...]:
    """The ends of the walls that are drawn with a hex, in radii from its centre.

    A city may be drawn larger than its hex, so it has its walls to itself, just outside its rim.
    One between two cities is left out, as no track runs there anyway.
    """
    is_city, around = place in board.city_at, board.grid.neighbours[place]
    corners = hexagon(1 + is_city * WALL_CASING / 2)
    edges = (e for e in walled_edges(board, place) if around[e] not in board.city_at)
    return tuple((corners[edge], corners[(edge + 1) % 6]) for edge in edges)


def city_edges(board: Board, place: Hex) -> tuple[int, ...]:
    """The edges of a hex that a city overhangs."""
    around = board.grid.neighbours[place]
    return tuple(edge for edge, each in enumerate(around) if each in board.city_at)


def claims_spot(layout: Layout, side: Side) -> Point | None:
    """Where a Summit route's claims go: on it or, if it has no hex, on the least useful nearby."""
    board = layout.board
    route = board.route(side)
    if route.via:
        return layout.centres.get(route.via[len(route.via) // 2])
    edge = board.grid.edge_toward(route.step, route.summit)
    if edge is None or route.step not in layout.centres:
        return None
    around = board.grid.neighbours[route.step]
    flank = min(
        ((edge - 1) % 6, (edge + 1) % 6),
        key=lambda flank: (around[flank] in board.city_at, around[flank] in board.ground),
    )
    x0, y0 = layout.beyond(route.step, edge, 0.5)
    x1, y1 = layout.beyond(route.step, flank, 1)
    return (x0 + 0.7 * (x1 - x0), y0 + 0.7 * (y1 - y0))


def death_zone(board: Board) -> set[Hex]:
    """The hexes to colour as Death Zone, with the rock and routes above all safe ground."""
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
