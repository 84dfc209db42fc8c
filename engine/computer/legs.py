"""Every move that a climber could make from each city, given the cube and the track."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from heapq import heappop, heappush
from typing import NamedTuple

from engine.base.goods import Colour
from engine.base.hexes import Hex
from engine.base.network import Link, link_between
from engine.base.routes import Route
from engine.computer.buildable import BuildableLinks, buildable_links
from engine.rules.move import BEST_ENGINE
from engine.state import State

MOST_EFFORT = BEST_ENGINE + 2
"""Oxygen can carry a move further still, but few players save up so much."""


class Leg(NamedTuple):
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
    def __init__(self, track: BuildableLinks, accepts: Mapping[Hex, tuple[Colour, ...]]) -> None:
        self.board = board = track.board
        self.summit_routes = {link_between(each.step, each.summit): each for each in board.routes}
        self.builds = {link: prospect.tiles for link, prospect in track.prospects.items()}
        self.paths = {link: prospect.path for link, prospect in track.prospects.items()}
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
        city_at = self.board.city_at
        for city, effort, missing, builds in self._exits[start]:
            if city_at[city].feet < city_at[start].feet:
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
