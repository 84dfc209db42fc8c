"""How many moves a climber needs from each city, if no cube were ever used up."""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping
from functools import cached_property
from heapq import heappop, heappush
from itertools import chain
from typing import NamedTuple, TypeAlias

from engine.base.goods import Colour
from engine.base.hexes import Hex
from engine.base.network import Link
from engine.computer import worth
from engine.computer.legs import Leg, LegTable
from engine.rules.move import BEST_ENGINE

Cube: TypeAlias = tuple[Hex, Colour]

Spot: TypeAlias = tuple[Hex, bool]
"""Where a climber stands, and whether it has summited."""

LEAST_ENGINE = 4
"""What it takes to pass a Step and reach the Summit, when both are in the Death Zone."""


class Distance(NamedTuple):
    moves: float
    leg: Leg | None
    """The first of those moves."""


_NO_WAY = Distance(worth.HOPELESS, None)


class Distances:
    def __init__(
        self, leg_table: LegTable, delays: Mapping[Cube, float], built: Container[Link] = ()
    ) -> None:
        """`delays` is the wait to expect, in moves, for each colour of cube in each city.

        `built` has the links that the table takes to be missing, and that no longer are.
        """
        self._built = built
        self.leg_table = leg_table
        self.delays = delays
        self._summits = {route.summit for route in leg_table.board.routes}
        self._distances: dict[int, dict[Spot, Distance]] = {}
        self._estimates: dict[tuple[tuple[Spot, ...], int], tuple[float, int]] = {}

    def after(self, spot: Spot, leg: Leg) -> Spot:
        end = leg.route[-1]
        return end, spot[1] or end in self._summits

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
