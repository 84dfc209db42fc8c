"""Where track could go: the ways to complete a link now, the gaps between cities, and steering."""

from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import islice, permutations, product
from math import inf
from typing import NamedTuple, Self

from engine.actions import Build, Lay, Path
from engine.base.hexes import EDGES, Hex, opposite
from engine.base.refusals import IllegalAction
from engine.base.track import (
    SHAPES,
    Link,
    Network,
    Tile,
    Track,
    left_in_box,
    link_between,
    other_end,
    track_between,
)
from engine.board import Board
from engine.rules.build import TILE_COST, allows, tiles_within_means
from engine.rules.tiles import Site, fitting_tiles, lays_for, overlaid, site_at, supplied_cities
from engine.state import State

_MOST_LAST_RESORTS = 50
"""Tried for each link and price. When plain tiles run out, there can be thousands."""

_SHARP_TURNS = (1, 5)

MOST_PATHS = 2


class Way(NamedTuple):
    """A way to complete one link: the path of its track, and how many tiles that takes."""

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
    """A tile that could be laid on a hex."""

    hex: Hex
    tile: Tile
    second: Track | None = None
    """The tile's other track, if that is new too."""


class _Course(NamedTuple):
    """A path between two cities, before its tiles are chosen."""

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
    """Searches for the links that the builder can afford to complete."""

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
        ahead = board.exits[path[-1]][heading]
        if ahead is None or ahead in laid:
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
        """The ways along these courses that the rules allow, cheapest first."""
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
        """A course's options, less those whose second track meets no city or other new tile."""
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
    """How many old tiles and scarce sharp curves a path uses. It breaks ties of price."""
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
    """The way that lays these pieces, unless a second track would come from no city."""
    network = state.network.with_tiles({piece.hex: piece.tile for piece in pieces})
    asides = [network.path_over(place, second) for place, _, second in pieces if second]
    return None if None in asides else Way(len(pieces), path, tuple(filter(None, asides)))


class Gaps:
    """Measures the track that is missing between cities, whatever it would cost."""

    def __init__(self, board: Board, tiles: Mapping[Hex, Tile]) -> None:
        self._board = board
        self._network = Network(board.grid, board.city_at, tiles)
        self._in_stock = {shape.name for shape, left in left_in_box(tiles.values()).items() if left}
        self._exits: dict[tuple[Hex, int], list[tuple[int, int]]] = {}

    def tiles_from(self, city: Hex, most: float = inf) -> dict[Hex, int]:
        """The fewest tiles that would join a city to each other one, nearest first."""
        board, found, seen = self._board, {city: 0}, set()
        frontier = deque((0, city, edge) for edge in EDGES if city in board.takes_track)
        while frontier:
            laid, here, heading = frontier.popleft()
            ahead = board.exits[here][heading]
            if ahead is None or ahead in found or (ahead, heading) in seen:
                continue
            seen.add((ahead, heading))
            if ahead not in board.city_at:
                for edge, tiles in self.ways_out(ahead, opposite(heading)):
                    if not tiles:
                        frontier.appendleft((laid, ahead, edge))
                    elif laid < most:
                        frontier.append((laid + tiles, ahead, edge))
            elif here not in board.city_at:  # Cities that merely touch are not linked.
                found[ahead] = laid
                frontier.extendleft((laid, ahead, edge) for edge in EDGES)
        return found

    def ways_out(self, place: Hex, entry: int) -> list[tuple[int, int]]:
        """Each edge by which track could leave a hex, with the tiles that takes: 0 or 1."""
        if (place, entry) not in self._exits:
            old, around = self._network.tiles.get(place, ()), self._board.exits[place]
            exits = [
                (edge, 1)
                for edge, shape, cut in _overlays(old, entry)
                if shape in self._in_stock
                and around[edge]
                and (not cut or self._all_loose(place, cut))
            ]
            if (onward := other_end(old, entry)) is not None:
                exits.append((onward, 0))
            self._exits[place, entry] = exits
        return self._exits[place, entry]

    def _all_loose(self, place: Hex, edges: Iterable[int]) -> bool:
        return all(self._network.is_loose(place, edge) for edge in edges)


@cache
def _overlays(old: Tile, entry: int) -> list[tuple[int, str, frozenset[int]]]:
    """New track from an edge: where it leaves, the tile it takes and the old ends it cuts off."""
    overlays = []
    # The box has few sharp curves, so they come last.
    for edge in sorted(EDGES, key=lambda edge: (edge - entry) % len(EDGES) in _SHARP_TURNS):
        tile = overlaid(old, {track_between(entry, edge)})
        if tile != old and tile in SHAPES:
            overlays.append((edge, SHAPES[tile].name, _ends(old) - _ends(tile)))
    return overlays


def _ends(tile: Tile) -> frozenset[int]:
    return frozenset(edge for track in tile for edge in track)


@dataclass(frozen=True)
class Draft:
    """Track being drawn a hex at a time. The last path ends on the hex that it points at."""

    state: State
    paths: tuple[Path, ...] = ()

    @property
    def cursor(self) -> Hex:
        return self.paths[-1][-1]

    @property
    def build(self) -> Build:
        """The build so far: those paths that are long enough to cross a hex."""
        return Build(tuple(path for path in self.paths if len(path) > 2))

    @property
    def is_legal(self) -> bool:
        return allows(self.state, self.build)

    @property
    def starts(self) -> list[Hex]:
        """The cities where a further path could usefully begin."""
        return [city.hex for city in self.state.board.cities if self.may_begin_at(city.hex)]

    def may_begin_at(self, city: Hex) -> bool:
        if len(self.paths) == MOST_PATHS or city not in self.state.board.city_at:
            return False
        if city not in supplied_cities(self.state) | {path[-1] for path in self.paths}:
            return False
        is_ready = not self.paths or self._adds_track
        return is_ready and any(map(self.begun_at(city).may_head, EDGES))

    def begun_at(self, city: Hex) -> Self:
        return replace(self, paths=(*self.paths, (city,)))

    def headed(self, edge: int) -> Self | None:
        """The draft a step further, and on along any fixed track. None if the way is barred."""
        board, network, path = self.state.board, self.state.network, self.paths[-1]
        if len(path) > 1 and self.cursor in board.city_at:
            return None
        while ahead := board.exits[path[-1]][edge]:
            path = (*path, ahead)
            onward = other_end(self.state.tiles.get(ahead, ()), opposite(edge))
            if onward is None or network.is_loose(ahead, onward):
                return replace(self, paths=(*self.paths[:-1], path))
            edge = onward
        return None

    def may_head(self, edge: int) -> bool:
        """Whether going that way can end in a legal build."""
        step = self.headed(edge)
        if step is None or step.cursor in self.paths[-1][-2:-1]:
            return False
        if not step._adds_track:
            return any(map(step.may_head, EDGES))
        return step.is_legal or (len(self.paths) == 1 and step._is_half_a_tile)

    @property
    def _adds_track(self) -> bool:
        """Whether the last path lays any track of its own."""
        earlier = replace(self, paths=self.paths[:-1]).build.paths
        try:
            return lays_for(self.state, self.build.paths) != lays_for(self.state, earlier)
        except IllegalAction:
            return True

    @property
    def _is_half_a_tile(self) -> bool:
        """Whether the one tile would be legal with a second track, as when sharp curves run out."""
        try:
            lays = lays_for(self.state, self.build.paths)
        except IllegalAction:
            return False
        if len(lays) != 1:
            return False
        place = lays[0].hex
        wanted = set(lays[0].tile).difference(self.state.tiles.get(place, ()))
        tiles = (tile for tile in SHAPES if wanted.issubset(tile))
        return any(allows(self.state, Lay(place, tile)) for tile in tiles)
