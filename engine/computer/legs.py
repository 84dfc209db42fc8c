"""The moves that track could allow, built or not, and how far each city is from finishing."""

from collections import defaultdict, deque
from collections.abc import Container, Iterator, Mapping
from functools import cached_property, lru_cache
from heapq import heappop, heappush
from itertools import chain
from typing import NamedTuple

from engine.actions import Path
from engine.analysis.links import Gaps
from engine.base.goods import Colour
from engine.base.hexes import EDGES, Hex, opposite
from engine.base.track import Link, Network, Route, Tile, joined_to, link_between
from engine.board import Board
from engine.computer import worth
from engine.rules.build import BUILDS_PER_TURN
from engine.rules.move import BEST_ENGINE
from engine.state import Cube, Spot, State, arrival

_USUAL_GAP = 8
"""In tiles. Looking no further at first spares a search of the whole board from every city."""

MOST_EFFORT = BEST_ENGINE + 2
"""Oxygen can carry a move further still, but few players save up so much."""


LEAST_ENGINE = 4
"""What it takes to pass a Step and reach the Summit, when both are in the Death Zone."""


class MissingLink(NamedTuple):
    """The cheapest track for a link that nobody has completed."""

    tiles: int
    path: Path


class BuildableLinks:
    """The links that could still be built, however many turns that would take."""

    def __init__(self, board: Board, tiles: Mapping[Hex, Tile]) -> None:
        self.board = board
        self._gaps = Gaps(board, tiles)
        self.links = Network(board.grid, board.city_at, tiles).links()
        self.missing = self._missing_within(BUILDS_PER_TURN)
        if len(self.open_camps) < len(board.base_camps):
            self._add_long_links()

    @property
    def open_camps(self) -> set[Hex]:
        """The Base Camps that are, or can still be, joined to the Step of their side."""
        board, links = self.board, [*self.links, *self.missing]
        return {
            city
            for route in board.routes
            for city in joined_to([route.step], links)
            if city in board.camps_on(route.side)
        }

    def _add_long_links(self) -> None:
        """Bridge the gaps that one turn's building cannot, shortest first."""
        cities = self.board.takes_track - self.board.ground
        for most_tiles in (_USUAL_GAP, len(self.board.ground)):
            missing = self._missing_within(most_tiles)
            for link in sorted(missing, key=missing.__getitem__):
                if link[1] not in self._joined_to(link[0]):
                    self.missing[link] = missing[link]
            if self._joined_to(min(cities)) == cities:
                return

    def _joined_to(self, city: Hex) -> frozenset[Hex]:
        return joined_to([city], [*self.links, *self.missing])

    def _missing_within(self, most_tiles: int) -> dict[Link, MissingLink]:
        found: dict[Link, MissingLink] = {}
        for city in self.board.city_at:
            if city in self.board.summits:
                continue
            for way in self._missing_from(city, most_tiles):
                link = link_between(city, way.path[-1])
                if link not in found or way.tiles < found[link].tiles:
                    found[link] = way
        return {link: way for link, way in found.items() if link not in self.links}

    def _missing_from(self, city: Hex, most_tiles: int) -> Iterator[MissingLink]:
        """Search breadth first by tiles laid: track that is already there is free."""
        board, exits = self.board, self.board.exits
        frontier: deque[tuple[int, Path, int]] = deque((0, (city,), edge) for edge in EDGES)
        seen = set()
        while frontier:
            laid, path, heading = frontier.popleft()
            ahead = exits[path[-1]][heading]
            if ahead is None or ahead in path or (ahead, heading) in seen:
                continue
            seen.add((ahead, heading))
            path = (*path, ahead)
            if ahead in board.city_at:
                if laid:
                    yield MissingLink(laid, path)
                continue
            for edge, tiles in self._gaps.ways_out(ahead, opposite(heading)):
                if not tiles:
                    frontier.appendleft((laid, path, edge))
                elif laid < most_tiles:
                    frontier.append((laid + tiles, path, edge))


def buildable_links(state: State) -> BuildableLinks:
    return _buildable_links(state.board, frozenset(state.tiles.items()))


@lru_cache(maxsize=16)
def _buildable_links(board: Board, tiles: frozenset[tuple[Hex, Tile]]) -> BuildableLinks:
    return BuildableLinks(board, dict(tiles))


class Leg(NamedTuple):
    """One delivery or Slow Plod, with the building that it needs first."""

    colour: Colour | None
    """None for a Slow Plod."""
    route: Route
    effort: int
    missing: tuple[Link, ...]
    """The links on it that are yet to be built, and any Summit route, whoever has claimed it."""
    builds: int


class _Exit(NamedTuple):
    city: Hex
    effort: int
    missing: tuple[Link, ...]
    builds: int


class LegTable:
    """Every leg that is worth considering from each city, whatever cubes lie there now."""

    def __init__(self, track: BuildableLinks, accepts: Mapping[Hex, tuple[Colour, ...]]) -> None:
        self.board = board = track.board
        self.summit_routes = {each.link: each for each in board.routes}
        self.builds = {link: way.tiles for link, way in track.missing.items()}
        self.paths = {link: way.path for link, way in track.missing.items()}
        self.builds |= dict.fromkeys(self.summit_routes, 1)
        self._accepts = accepts
        self._exits: dict[Hex, list[_Exit]] = defaultdict(list)
        for link in (*track.links, *self.builds):
            builds = self.builds.get(link, 0)
            for start, end in (link, link[::-1]):
                way_out = _Exit(end, board.effort(*link), (link,) if builds else (), builds)
                self._exits[start].append(way_out)
        self.plods = {city: list(self._plods(city)) for city in board.city_at}
        self.deliveries = {
            (city, colour): list(self._deliveries(city, colour))
            for city in board.city_at
            for colour in Colour
        }

    def _plods(self, start: Hex) -> Iterator[Leg]:
        for city, effort, missing, builds in self._exits[start]:
            if self.board.is_down(start, city):
                yield Leg(None, (start, city), effort, missing, builds)

    def _deliveries(self, start: Hex, colour: Colour) -> Iterator[Leg]:
        """The easiest route to each city, and each harder one that saves building."""
        fewest: dict[Hex, int] = {}
        frontier: list[tuple[int, int, Route, tuple[Link, ...]]] = [(0, 0, (start,), ())]
        while frontier:
            effort, builds, route, missing = heappop(frontier)
            here = route[-1]
            if here in fewest and fewest[here] <= builds:
                continue
            fewest[here] = builds
            if here != start and colour in self._accepts[here]:
                yield Leg(colour, route, effort, missing, builds)
                continue
            for city, more_effort, link, more_builds in self._exits[here]:
                harder, dearer = effort + more_effort, builds + more_builds
                if harder <= MOST_EFFORT and (city not in fewest or dearer < fewest[city]):
                    heappush(frontier, (harder, dearer, (*route, city), missing + link))


def leg_table(state: State) -> LegTable:
    return _leg_table(buildable_links(state), tuple(map(state.accepts, state.board.city_at)))


@lru_cache(maxsize=8)
def _leg_table(track: BuildableLinks, accepts: tuple[tuple[Colour, ...], ...]) -> LegTable:
    return LegTable(track, dict(zip(track.board.city_at, accepts, strict=True)))


class Distance(NamedTuple):
    moves: float
    leg: Leg | None
    """The first of those moves."""


_NO_WAY = Distance(worth.HOPELESS, None)


class Distances:
    """Estimates the moves from each spot to the finish, counting waits for cubes and building."""

    def __init__(
        self, leg_table: LegTable, delays: Mapping[Cube, float], built: Container[Link] = ()
    ) -> None:
        """`delays` is the wait to expect, in moves, for each colour of cube in each city.

        `built` has the links that the table takes to be missing, and that no longer are.
        """
        self._built = built
        self.leg_table = leg_table
        self.delays = delays
        self._summits = leg_table.board.summits
        self._distances: dict[int, dict[Spot, Distance]] = {}
        self._estimates: dict[tuple[tuple[Spot, ...], int], tuple[float, int]] = {}

    def after(self, spot: Spot, leg: Leg) -> Spot:
        return arrival(self.leg_table.board, spot, leg.route[-1])

    def distance(self, spot: Spot, engine: int) -> Distance:
        return self._table(engine).get(spot, _NO_WAY)

    def estimate(self, spots: tuple[Spot, ...], engine: int) -> tuple[float, int]:
        """The moves that these climbers need in all, and the engine to aim for."""
        if (spots, engine) not in self._estimates:
            self._estimates[spots, engine] = min(
                (
                    (aim - engine) * worth.UPGRADE
                    + sum(self.distance(spot, aim).moves for spot in spots),
                    aim,
                )
                for aim in range(max(engine, LEAST_ENGINE), BEST_ENGINE + 1)
            )
        return self._estimates[spots, engine]

    def itinerary(self, spot: Spot, engine: int) -> Iterator[tuple[Spot, Leg]]:
        """The legs of the shortest way from a spot to the finish, each with where it starts."""
        while leg := self.distance(spot, engine).leg:
            yield spot, leg
            spot = self.after(spot, leg)

    def _table(self, engine: int) -> dict[Spot, Distance]:
        if engine not in self._distances:
            self._distances[engine] = self._work_back(engine)
        return self._distances[engine]

    @cached_property
    def _arrivals(self) -> dict[Hex, list[tuple[int, Hex, float, Leg]]]:
        """The legs that end in each city, with their effort, their start and their cost."""
        arrivals: dict[Hex, list[tuple[int, Hex, float, Leg]]] = defaultdict(list)
        table, built = self.leg_table, self._built
        for leg in chain(*table.plods.values(), *table.deliveries.values()):
            colour, route, effort, missing, builds = leg
            for link in missing if built else ():
                builds -= table.builds[link] * (link in built)
            delay = self.delays[route[0], colour] if colour else 0
            arrivals[route[-1]].append((effort, route[0], 1 + delay + builds * worth.BUILD, leg))
        return arrivals

    def _work_back(self, engine: int) -> dict[Spot, Distance]:
        """Dijkstra's search, from the Base Camps up to the Summits and down again."""
        best = {(camp, True): Distance(0, None) for camp in self.leg_table.board.base_camps}
        frontier = sorted((0.0, spot) for spot in best)
        while frontier:
            remaining, (city, summited) = heappop(frontier)
            if remaining > best[city, summited].moves:
                continue
            for before in (True, False) if summited and city in self._summits else (summited,):
                for effort, start, moves, leg in self._arrivals[city]:
                    if effort > engine:
                        continue
                    spot, total = (start, before), remaining + moves
                    if total < best.get(spot, _NO_WAY).moves:
                        best[spot] = Distance(total, leg)
                        heappush(frontier, (total, spot))
        return best
