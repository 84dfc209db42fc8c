"""Finding the track that would complete a link now."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache, lru_cache
from itertools import islice, permutations, product
from typing import NamedTuple

from engine.actions import Build, Path
from engine.base.hexes import EDGES, Hex, opposite
from engine.base.network import Link, link_between
from engine.base.tiles import SHAPES, Tile, Track, other_end, track_between
from engine.rules.build import TILE_COST, allows, tiles_within_means
from engine.rules.paths import overlaid
from engine.rules.track import Site, fitting_tiles, site_at, supplied_cities
from engine.state import State

_MOST_LAST_RESORTS = 50
"""Tried for each link and price. When plain tiles run out, there can be thousands."""


class Way(NamedTuple):
    tiles: int
    path: Path
    asides: tuple[Path, ...] = ()
    """Track that must share its tiles: a partial link turned aside, or a spare track when the
    plain tile has run out."""

    @property
    def cost(self) -> int:
        return self.tiles * TILE_COST

    @property
    def build(self) -> Build:
        return Build((self.path, *self.asides))


class _Piece(NamedTuple):
    hex: Hex
    tile: Tile
    second: Track | None = None
    """The tile's other track, if that is new too."""


class _Course(NamedTuple):
    path: Path
    options: tuple[list[_Piece], ...]
    """For each hex that needs a tile, those that would do. Any plain tile is first."""


def cheapest_ways(state: State) -> list[Way]:
    """One way for each link that the builder can complete now, cheapest first."""
    finder = _Finder(state)
    links = finder.courses(supplied_cities(state)).values()
    return sorted(filter(None, (next(finder.ways(courses), None) for courses in links)))


def ways_linking(state: State, one: Hex, other: Hex) -> list[Way]:
    """Every way for the builder to link two cities now, cheapest first."""
    finder = _Finder(state)
    links = finder.courses(supplied_cities(state) & {one, other})
    return list(finder.ways(links.get(link_between(one, other), [])))


class _Finder:
    def __init__(self, state: State) -> None:
        self._state = state
        self._box = state.tiles_left
        self._most_tiles = tiles_within_means(state)
        self._follow = cache(state.network.follow)
        self._known_pieces: dict[tuple[Hex, int], dict[int, list[_Piece]]] = {}

    def courses(self, starts: Collection[Hex]) -> dict[Link, list[_Course]]:
        """Paths to unlinked cities, with tiles that each fit where they lie."""
        found, linked = defaultdict(list), set(self._state.links)
        for city, edge in product(sorted(starts), EDGES):
            for course in self._walk((city,), edge, {}):
                end = course.path[-1]
                if end != city and (link := link_between(city, end)) not in linked:
                    found[link].append(course)
        return found

    def _walk(self, path: Path, heading: int, laid: dict[Hex, list[_Piece]]) -> Iterator[_Course]:
        state, board = self._state, self._state.board
        ahead = board.grid.neighbours[path[-1]][heading]
        if ahead is None or ahead in laid or ahead not in board.takes_track:
            return
        path = (*path, ahead)
        if ahead in board.city_at:
            if laid:
                yield _Course(path, tuple(laid.values()))
            return
        entry = opposite(heading)
        if (onward := other_end(state.tiles.get(ahead, ()), entry)) is not None:
            yield from self._walk(path, onward, laid)
        if len(laid) < self._most_tiles and ahead not in state.built:
            if (ahead, entry) not in self._known_pieces:
                self._known_pieces[ahead, entry] = self._pieces(ahead, entry)
            for edge, options in self._known_pieces[ahead, entry].items():
                yield from self._walk(path, edge, {**laid, ahead: options})

    def ways(self, courses: list[_Course]) -> Iterator[Way]:
        """Those that the rules allow, cheapest first."""
        state, seen = self._state, set[Path]()
        for tiles in range(1, self._most_tiles + 1):
            alike = [course for course in courses if len(course.options) == tiles]
            alike.sort(key=lambda course: _scarcity(state, course.path))
            for path, options in alike:
                pieces, way = [first for first, *_ in options], Way(tiles, path)
                if path[::-1] in seen or _seconds(pieces) or not self._are_in_stock(pieces):
                    continue
                if allows(state, way.build):
                    seen.add(path)
                    yield way
            # A way with asides is a last resort, offered only where no other is as cheap.
            if not seen and (resort := self._last_resort(alike, tiles)):
                seen.add(resort.path)
                yield resort

    def _last_resort(self, courses: list[_Course], tiles: int) -> Way | None:
        attempts = (
            (course.path, pieces)
            for asides in range(1, tiles + 1)
            for course in courses
            for pieces in product(*self._promising(course))
            if _seconds(pieces) == asides and self._are_in_stock(pieces)
        )
        ways = (_way(self._state, *attempt) for attempt in islice(attempts, _MOST_LAST_RESORTS))
        return next((way for way in ways if way and allows(self._state, way.build)), None)

    def _promising(self, course: _Course) -> list[list[_Piece]]:
        """Its options, less those whose second track meets neither a city nor another new tile."""
        places = {first.hex for first, *_ in course.options}

        def may_reach_a_city(piece: _Piece) -> bool:
            trails = (self._follow(piece.hex, edge) for edge in piece.second or ())
            return any(t.city or t.stop in places or places & {*t.hexes} for t in trails)

        return [
            [piece for piece in options if not piece.second or may_reach_a_city(piece)]
            for options in course.options
        ]

    def _are_in_stock(self, pieces: Collection[_Piece]) -> bool:
        taken = [SHAPES[piece.tile] for piece in pieces]
        freed = [SHAPES.get(self._state.tiles.get(piece.hex, ())) for piece in pieces]
        return all(taken.count(shape) <= self._box[shape] + freed.count(shape) for shape in taken)

    def _pieces(self, place: Hex, entry: int) -> dict[int, list[_Piece]]:
        """For each edge by which new track could leave a hex, the tiles that have that track."""
        box, site, options = self._box, site_at(self._state, place), defaultdict(list)
        for edge, plain, doubles in _exits(site, entry):
            if plain:
                options[edge].append(_Piece(place, plain))
            if not plain or box[SHAPES[plain]] < self._most_tiles:
                for tile, second in doubles:
                    if box[SHAPES[tile]] or SHAPES[tile] is SHAPES.get(site.old):
                        options[edge].append(_Piece(place, tile, second))
        return options


def _seconds(pieces: Collection[_Piece]) -> int:
    return sum(piece.second is not None for piece in pieces)


def _scarcity(state: State, path: Path) -> int:
    """Among ways of one price, prefer those that leave old tiles and the sharp curves alone."""
    neighbours = state.board.grid.neighbours
    sharp_curves = sum(path[index + 2] in neighbours[path[index]] for index in range(len(path) - 2))
    return sharp_curves + sum(place in state.tiles for place in path)


@lru_cache(maxsize=4096)
def _exits(site: Site, entry: int) -> list[tuple[int, Tile | None, list[tuple[Tile, Track]]]]:
    """Each edge that new track could leave by, with the tile that adds only that track, if it
    fits, and the tiles that fit with a second new track."""
    fitting, exits = fitting_tiles(site), []
    for edge in sorted(site.clear - {entry}):
        track = track_between(entry, edge)
        if track not in site.old:
            plain = overlaid(site.old, {track})
            doubles = [
                (tile, second)
                for tile in fitting
                for one, second in permutations(tile, 2)
                if one == track and tile != plain
            ]
            exits.append((edge, plain if plain in fitting else None, doubles))
    return exits


def _way(state: State, path: Path, pieces: Collection[_Piece]) -> Way | None:
    """None if a second track would come from no city."""
    asides = []
    for place, _, second in pieces:
        if second:
            tiles = {**state.tiles, **{piece.hex: piece.tile for piece in pieces}}
            trails = (state.network._replace(tiles=tiles).follow(place, edge) for edge in second)
            back, ahead = sorted(trails, key=lambda trail: trail.city is None)
            if not back.city or not ahead.stop:
                return None
            asides.append((back.city, *reversed(back.hexes), place, *ahead.hexes, ahead.stop))
    return Way(len(pieces), path, tuple(asides))
