"""The legs that a climber could take next, ranked once and remembered."""

from collections.abc import Container, Mapping
from functools import lru_cache
from operator import itemgetter
from typing import TypeAlias

from engine.base.goods import Colour
from engine.base.network import Link
from engine.computer import worth
from engine.computer.distances import LEAST_ENGINE, Cube, Distances, Spot
from engine.computer.legs import Leg, LegTable
from engine.rules.move import BEST_ENGINE

Onward: TypeAlias = tuple[float, int, Cube | None, Leg]
"""The moves to go after a leg less the worth of its income, its effort, its cube and the leg."""


class QuickDistances(Distances):
    def __init__(
        self, leg_table: LegTable, delays: Mapping[Cube, float], built: Container[Link]
    ) -> None:
        super().__init__(leg_table, delays, built)
        _ = self._arrivals  # Now, so that a copy with other delays shares the same answers.
        self._onward: dict[tuple[Spot, Spot, int], list[Onward]] = {}
        self._moves: dict[int, dict[Spot, float]] = {}

    def onward(self, spot: Spot, other: Spot, engine: int) -> list[Onward]:
        """For the climber on `spot`, while the other stays where it is. The best come first."""
        if (known := self._onward.get((spot, other, engine))) is not None:
            return known
        ends, legs = _legs_from(self.leg_table, spot)
        by_aim = []
        for aim in range(max(engine, LEAST_ENGINE), BEST_ENGINE + 1):
            moves = self._moves_with(aim).get
            rest = (aim - engine) * worth.UPGRADE + moves(other, worth.HOPELESS)
            by_aim.append([rest + moves(end, worth.HOPELESS) for end in ends])
        to_go = [min(each) for each in zip(*by_aim, strict=True)]
        found = [(to_go[end] - gain, effort, cube, leg) for end, gain, effort, cube, leg in legs]
        found.sort(key=itemgetter(0))
        self._onward[spot, other, engine] = found
        return found

    def _moves_with(self, engine: int) -> dict[Spot, float]:
        if engine not in self._moves:
            self._moves[engine] = {spot: to.moves for spot, to in self._table(engine).items()}
        return self._moves[engine]


@lru_cache(maxsize=256)
def _legs_from(
    known: LegTable, spot: Spot
) -> tuple[list[Spot], list[tuple[int, float, int, Cube | None, Leg]]]:
    """The spots where legs end, and each leg with its place among those and its income's worth."""
    city, summited = spot
    summits = {route.summit for route in known.board.routes}
    ends: dict[Spot, int] = {}
    legs = []
    for leg in (*known.plods[city], *(each for c in Colour for each in known.deliveries[city, c])):
        end = ends.setdefault((leg.route[-1], summited or leg.route[-1] in summits), len(ends))
        gain = (len(leg.route) - 1) * worth.INCOME if leg.colour else 0
        legs.append((end, gain, leg.effort, (city, leg.colour) if leg.colour else None, leg))
    return list(ends), legs
