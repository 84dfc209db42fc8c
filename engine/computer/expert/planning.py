"""Planning in imagined positions, several times as fast as in a real one.

The map is searched for links and legs only once, in the real position.
"""

from collections.abc import Mapping, Sequence
from copy import copy
from functools import cached_property, lru_cache
from typing import Any

from msgspec.structs import replace

from engine.actions import Move
from engine.base.network import Link
from engine.computer import worth
from engine.computer.distances import Cube
from engine.computer.expert.onward import QuickDistances
from engine.computer.expert.rough import RoughSearch
from engine.computer.legs import LegTable
from engine.computer.levels import Skill
from engine.computer.line import Line, Plan
from engine.computer.planner import Planner
from engine.computer.search import Search
from engine.rehearsal import rehearse
from engine.state import State

QUICK = Skill(turns_ahead=2, breadth=2, whim=0, highest_bid=0, builds_for_income=True)


class QuickPlanner(Planner):
    def __init__(
        self,
        state: State,
        seat: int,
        known: LegTable,
        skill: Skill = QUICK,
        earlier: QuickDistances | None = None,
        watched: Sequence[int] = (),
    ) -> None:
        """With `earlier` distances, it does not work them out again for the cubes as they are.

        It works out which cubes the `watched` seats mean to take.
        """
        super().__init__(state, seat, skill, seed=0)
        self.known, self._earlier, self._watched = known, earlier, watched

    def supposing(self, state: State) -> "QuickPlanner":
        return QuickPlanner(state, self.seat, self.known, self.skill)

    def after(self, move: Move) -> "QuickPlanner":
        state = rehearse(self.state, move).state
        return QuickPlanner(state, self.seat, self.known, earlier=self.distances)

    def others(self) -> list["QuickPlanner"]:
        """For the rivals who are still climbing."""
        state = self.state
        seats = (seat for seat in state.order if seat not in (self.seat, *state.finishers))
        return [QuickPlanner(state, seat, self.known, earlier=self.distances) for seat in seats]

    def plan(self, **changes: Any) -> Plan:
        return super().plan(**changes) if changes else self._plan

    @cached_property
    def distances(self) -> QuickDistances:
        delays = self._delays()
        if self._earlier is None:
            return _distances(self.known, tuple(delays.values()), self._built)
        distances = copy(self._earlier)
        distances.delays = delays
        return distances

    @cached_property
    def rivals(self) -> list[Planner]:
        state, known, skill = self.state, self.known, QUICK._replace(turns_ahead=1)
        return [QuickPlanner(state, seat, known, skill, self.distances) for seat in self._watched]

    @cached_property
    def start(self) -> Line:
        line = super().start
        return replace(line, built=(*line.built, *self._built))

    @cached_property
    def _plan(self) -> Plan:
        return super().plan()

    @cached_property
    def _built(self) -> tuple[Link, ...]:
        return tuple(link for link in self.state.links if link in self.known.builds)

    def _search(self) -> Search:
        return RoughSearch(*super()._search())

    def _delays(self) -> dict[Cube, float]:
        state = self.state
        delays = _all_missing(self.known).copy()
        for column, city in state.columns.items():
            for colour in state.display.get(column, ())[:1]:
                delays[city, colour] = worth.COMING_CUBE
        for city, cubes in state.cubes.items():
            for colour in cubes:
                delays[city, colour] = worth.LAST_CUBE if cubes.count(colour) == 1 else 0
        return delays


@lru_cache(maxsize=4)
def _all_missing(known: LegTable) -> dict[Cube, float]:
    return dict.fromkeys(known.deliveries, worth.MISSING_CUBE)


@lru_cache(maxsize=32)
def _distances(
    known: LegTable, delays: tuple[float, ...], built: tuple[Link, ...]
) -> QuickDistances:
    """The delays are in the order of the table's cubes, which is quicker than hashing those too."""
    by_cube: Mapping[Cube, float] = dict(zip(known.deliveries, delays, strict=True))
    return QuickDistances(known, by_cube, frozenset(built))
