"""The map as SVG, for a page. It is in layers, so that a move replaces only what has changed.

Lengths count in hundredths of a hex's radius. A page's style sheet hides or enlarges some classes.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from math import atan2, degrees
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from engine import Board, Climb, Climber, Colour, Hex, Side, State, Terrain
from render import alt, geometry, palette, scenery
from render.changes import Changes, Highlights, changes_since
from render.geometry import Layout, Point, bounds, curve, handles, track_along, way_between
from render.seats import SEAT_SHAPES, SeatColour, SeatLabel
from render.svg import signs

UNIT = 100

_SCENERY_MARGINS = (0.4, 0.22)
"""The shares of the board's width and height by which the scenery reaches past it."""
_MOST_LOOSE_CUBES = 8
_WIDTHS = dict.fromkeys("Iijlft r.,'1", 0.31) | dict.fromkeys("mwMW★", 0.86)
"""In ems, in the usual sans-serif fonts. A browser stretches or squeezes a name to match."""


class _Placed(NamedTuple):
    colour: Colour
    heap: int | None
    is_new: bool
    at: Point


class Map:
    """One board's geometry, in the SVG's own units."""

    def __init__(self, board: Board) -> None:
        fitted = geometry.lay_out(board, None)
        left, top = (int(a * b) for a, b in zip(fitted.size, _SCENERY_MARGINS, strict=True))
        land = {place: (x + left, y + top) for place, (x, y) in fitted.land.items()}
        size = fitted.size[0] + 2 * left, fitted.size[1] + 2 * top
        self.board, self.layout = board, Layout(board, size, fitted.radius, land, land)
        self.size = self.scaled(size)
        in_reading_order = sorted(land, key=lambda place: board.grid.places[place][::-1])
        self.centres = {place: self.scaled(land[place]) for place in in_reading_order}
        self.cities = sorted(board.cities, key=lambda city: land[city.hex][1])
        self.death_zone = geometry.death_zone(board)
        self.sign = scenery.room_for_sign(self.layout, self.death_zone)
        self.rock = {
            place for place in land if board.terrain[place] in (Terrain.IMPASSABLE, Terrain.ROUTE)
        }

    def scaled(self, point: Point) -> tuple[int, int]:
        x, y = (round(each * UNIT / self.layout.radius) for each in point)
        return x, y

    def box(self, side: Side | None) -> str:
        """The left, top, width and height of one side or of the whole mountain."""
        places = geometry.side_of(self.board, side) if side else self.centres
        (left, top), (right, bottom) = bounds([self.centres[place] for place in places])
        return f"{left - 150} {top - 135} {right - left + 300} {bottom - top + 270}"

    def box_around(self, places: Sequence[Hex]) -> str:
        """A square that holds some hexes, with a little of what is around them."""
        (left, top), (right, bottom) = bounds([self.centres[place] for place in places])
        (x, y), size = self.middle(places), max(right - left, bottom - top, 400) + 340
        return f"{x - size // 2} {y - size // 2} {size} {size}"

    def middle(self, places: Sequence[Hex]) -> Point:
        (left, top), (right, bottom) = bounds([self.centres[place] for place in places])
        return (left + right) // 2, (top + bottom) // 2

    def track(self, pieces: Iterable[tuple[Hex, int, int]]) -> str:
        """A path over some hexes, each from one edge to another."""
        return "".join(
            "M{}C{} {} {}".format(*(self._at(place, point) for point in handles(start, end)))
            for place, start, end in pieces
        )

    def tiles(self, state: State, places: Iterable[Hex], layer: int) -> str:
        """A path of the first or second track of each of these tiles."""
        tiles = ((place, state.tiles[place]) for place in places)
        return self.track((place, *tile[layer]) for place, tile in tiles if tile[layer:])

    def along(self, way: Sequence[Hex]) -> str:
        return self.track(track_along(self.board, tuple(way)))

    def boundary(self) -> str:
        """A path around the Death Zone."""
        corners = geometry.hexagon(1)
        return "".join(
            f"M{self._at(place, corners[edge])} {self._at(place, corners[(edge + 1) % 6])}"
            for place in sorted(self.death_zone & self.centres.keys())
            for edge, neighbour in enumerate(self.board.grid.neighbours[place])
            if neighbour not in self.death_zone
        )

    def open_walls(self) -> str:
        """A path of the walls that touch no city. Each city draws its own."""
        places = (place for place in self.centres if place not in self.board.city_at)
        lines = ((at, line) for at in places for line in geometry.wall_lines(self.board, at))
        return "".join(f"M{self._at(at, one)} {self._at(at, other)}" for at, (one, other) in lines)

    def arrows(self, pieces: Iterable[tuple[Hex, int, int]], shift: int) -> Iterator[str]:
        """A transform for an arrowhead on each piece of track, so many steps past its middle."""
        for place, start, end in pieces:
            middle = geometry.CURVE_STEPS // 2 + shift
            (x0, y0), spot, (x1, y1) = curve(start, end)[middle - 1 : middle + 2]
            heading = round(degrees(atan2(y1 - y0, x1 - x0)))
            yield f"translate({self._at(place, spot)})rotate({heading})"

    def label_at(self, state: State, place: Hex) -> str:
        spot = geometry.label_spot(state.tiles[place], geometry.city_edges(self.board, place))
        return self._at(place, spot)

    def claims_at(self, side: Side) -> Point:
        return self.scaled(geometry.claims_spot(self.layout, side) or (0, 0))

    def _at(self, place: Hex, offset: Point) -> str:
        x, y = self.centres[place]
        return f"{round(x + UNIT * offset[0])},{round(y + UNIT * offset[1])}"


@lru_cache(maxsize=16)
def map_of(board: Board) -> Map:
    return Map(board)


def backdrop(board: Board) -> str:
    """The sky and the mountain, as a file of its own. Slow: run it in a worker."""
    layout = map_of(board).layout
    peak = scenery.peak_of(layout)
    skyline, (width, height) = scenery.skyline_of(layout, peak), layout.size

    def is_seen(corner: Point) -> bool:
        x, y = corner
        near = (top for at, top in skyline if abs(at - x) < 2 * layout.radius)
        return min(near, default=height) < y < height + 2 * layout.radius

    foot = max(y for _, y in layout.land.values()) + layout.radius
    facets = [each for each in scenery.facets(layout, peak, foot) if any(map(is_seen, each[1]))]
    outline = [*skyline, (width, height), (0, height)]
    horizon = scenery.horizon_of(layout, skyline)
    return _templates.get_template("backdrop.svg").render(
        layout=layout, peak=peak, outline=outline, facets=facets, horizon=horizon
    )


def whole(board: Board, pieces: Markup, names: Mapping[Hex, str], backdrop_url: str) -> Markup:
    """The printed board, with the pieces on it and a button over each hex."""
    return _layer("whole", map_of(board), pieces, names, backdrop_url)


def pieces(state: State, seats: Sequence[SeatLabel], since: State | None) -> Markup:
    """The track, cities, cubes and climbers, with a mark on whatever differs from `since`."""
    return _layer("pieces", map_of(state.board), state, seats, changes_since(since, state))


def empty_cities(board: Board) -> Markup:
    """The layer of pieces for a game that has not started."""
    return _layer("empty_cities", map_of(board))


def highlights(state: State, seats: Sequence[SeatLabel], shown: Highlights) -> Markup:
    """The layer that shows a move being made: what can be tapped, and the move as a ghost."""
    after = shown.after or state
    return _layer(
        "highlights", map_of(state.board), after, seats, shown, changes_since(state, after)
    )


def side_by_side(seats: Sequence[SeatLabel], before: State, *afters: State) -> list[Markup]:
    """Small maps of the same part of the board, each marking what one move did there.

    They reuse the printed board of the whole map, which must be on the same page.
    """
    places: list[Hex] = []
    for after in afters:
        changes = changes_since(before, after)
        places += (*changes.tiles, *changes.cubes, *(each.end or "" for each in changes.moved))
        places += (city for climb in changes.climbs for city in climb.route)
        places += (before.board.route(side).summit for _, side in changes.claims)
    board = map_of(before.board)
    box = board.box_around(list(filter(None, places)) or list(board.centres))
    return [_layer("inset", box, pieces(after, seats, before)) for after in afters]


def chances(
    seats: Sequence[SeatLabel],
    length: int,
    points: Sequence[tuple[int, Sequence[float]]],
    mistakes: Sequence[tuple[int, int]],
) -> Markup:
    """Each seat's chance of winning along a line of so many moves, with a tick for each mistake."""
    return _layer("chances", seats, length, points, mistakes) if points else Markup()


def hex_names(state: State, seats: Sequence[SeatLabel]) -> dict[Hex, str]:
    """What a screen reader says of each hex that play can change."""
    places = (*state.board.city_at, *state.tiles)
    return {place: alt.describe_hex(state, seats, place) for place in places}


def _layer(name: str, *arguments: Any) -> Markup:
    return Markup(getattr(_templates.get_template("map.svg").module, name)(*arguments))


def _cubes(state: State, changes: Changes, city: Hex) -> Iterator[_Placed]:
    """Place one row of cubes, or two, or else a counted heap of each colour."""
    counts = Counter(sorted(state.cubes[city], key=list(Colour).index))
    new, is_heaped = changes.cubes.get(city, Counter()), counts.total() > _MOST_LOOSE_CUBES
    cubes = [
        (colour, count if is_heaped else None, index >= count - new[colour])
        for colour, count in counts.items()
        for index in (range(count)[-1:] if is_heaped else range(count))
    ]
    first_row = 3 if is_heaped else {5: 3, 8: 5}.get(len(cubes), 4)
    for down, row in enumerate((cubes[:first_row], cubes[first_row:])):
        places = geometry.spaced(len(row), 165 if is_heaped else 104)
        for cube, x in reversed(list(zip(row, places, strict=True))):
            yield _Placed(*cube, (x, 104 * down))


def _parties(
    state: State, seats: Sequence[SeatLabel]
) -> Mapping[Hex | None, tuple[tuple[SeatColour, Climber], ...]]:
    parties: dict[Hex | None, tuple[tuple[SeatColour, Climber], ...]] = defaultdict(tuple)
    for seat, player in zip(seats, state.players, strict=True):
        for climber in player.climbers:
            parties[climber.at] += ((seat.colour, climber),)
    return parties


def _climbed(state: State, climb: Climb) -> list[tuple[Hex, int, int]]:
    ways = (way_between(state, start, end) for start, end in pairwise(climb.route))
    return [piece for way in ways for piece in track_along(state.board, way)]


def _points(corners: Iterable[Point], scale: float = UNIT) -> str:
    return " ".join(f"{round(x * scale)},{round(y * scale)}" for x, y in corners)


def _width(name: str, size: float) -> float:
    """Estimate how wide a name is. Characters from Chinese on take a whole em."""
    return size * sum(_WIDTHS.get(each, 0.58) if each < "\u2e80" else 1 for each in name)


_templates = Environment(
    loader=PackageLoader(__name__, "."),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters |= {
    "ink": lambda ink: "#{:02x}{:02x}{:02x}".format(*ink),
    "goods": palette.GOODS.__getitem__,
    "points": _points,
    "xy": lambda point: _points([point], 1),
}
_templates.globals |= {
    "palette": palette,
    "geometry": geometry,
    "scenery": scenery,
    "alt": alt,
    "signs": signs,
    "Side": Side,
    "SEAT_SHAPES": SEAT_SHAPES,
    "width_of": _width,
    # Cities are most of the work of drawing, and few of them differ from one move to the next.
    "remembered": lru_cache(maxsize=1024)(_layer),
    "cubes_on": lambda *where: tuple(_cubes(*where)),
    "parties_of": _parties,
    "climbed": _climbed,
}
