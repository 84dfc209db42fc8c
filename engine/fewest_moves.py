"""The fewest moves that take a player's climbers somewhere, if the mountain stays as it is.

No track is built and no cube grows, rivals stand still, and money is no object. All else is by the
rules: a cube that is carried is gone, oxygen is spent, and the engine improves by a move, once a
turn. A move that is passed, to wait for the next turn, counts too. A Summit route that is only
supposed to be claimed opens when the seat next builds.

The search is A*. It begins by letting every cube be carried again and again, and keeps count of a
cube only once a best line has carried it too often, so that it seldom has many positions to tell
apart.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from functools import cache
from heapq import heappop, heappush
from itertools import count
from math import inf
from typing import NamedTuple, TypeAlias

from engine.base.goods import Colour
from engine.base.hexes import Hex
from engine.reach import Reach, with_every_claim
from engine.rules.move import BEST_ENGINE, ROUNDS
from engine.state import Phase, State

STEPS_ALLOWED = 20_000
"""Moves tried for one question: about 50 ms."""

Spot: TypeAlias = tuple[Hex, bool]
"""Where a climber stands, and whether it has summited."""

_Cube: TypeAlias = tuple[Hex, Colour]


class Count(NamedTuple):
    """A number of moves, with what goes with it."""

    moves: int
    turn: int
    """The turn of the last of them."""
    improves_to: int | None = None
    """The lowest engine that will do, if some of the moves must improve it."""
    is_exact: bool = True
    """False if the search was cut short: it takes at least this many, and may be impossible."""


class _Leg(NamedTuple):
    to: Hex
    engine: int
    cube: _Cube | None
    """None for a Slow Plod."""


class _Node(NamedTuple):
    spots: tuple[Spot, ...]
    engine: int
    oxygen: int
    moves_left: int
    """In this turn."""
    has_improved: bool
    awaits_claim: bool
    """The supposed Summit routes are shut for the rest of this turn."""
    carried: tuple[_Cube, ...]
    """Only those that are being counted."""


class Mountain:
    """Every move that one seat's climbers could make, from any city and with any engine."""

    def __init__(self, state: State, seat: int, unclaimed: "Mountain | None" = None) -> None:
        self._state, self._seat, self._unclaimed = state, seat, unclaimed
        self._summits = {route.summit for route in state.board.routes}
        reach, cities = Reach(state, seat), state.board.city_at
        self._legs: dict[Hex, list[_Leg]] = defaultdict(list)
        self._arrivals: dict[Spot, list[tuple[Spot, int]]] = defaultdict(list)
        for city, efforts in reach.efforts.items():
            plods = {to: e for to, e in efforts.items() if cities[to].feet < cities[city].feet}
            self._legs[city] += (_Leg(to, engine, None) for to, engine in plods.items())
            for colour in sorted(set(state.cubes[city])):
                ends = reach.destinations(city, colour).items()
                self._legs[city] += (_Leg(to, engine, (city, colour)) for to, engine in ends)
            for leg in self._legs[city]:
                for spot in ((city, False), (city, True)):
                    self._arrivals[self._after(spot, leg)].append((spot, leg.engine))

    def once_claimed(self) -> "Mountain":
        """Supposing that the seat claims the Summit routes as soon as it can."""
        return Mountain(with_every_claim(self._state, self._seat), self._seat, unclaimed=self)

    def moves_to(self, goal: Collection[Spot], power: float) -> dict[Spot, int]:
        """From each spot, if cubes never ran out and every move had this much power."""
        found = dict.fromkeys(goal, 0)
        frontier = list(found)
        for spot in frontier:
            for before, engine in self._arrivals.get(spot, ()):
                if engine <= power and before not in found:
                    found[before] = found[spot] + 1
                    frontier.append(before)
        return found

    def fewest(self, spots: tuple[Spot, ...], goal: Collection[Spot]) -> Count | None:
        """The moves that put climbers at all these spots in the goal at once. None if none do."""
        state, player = self._state, self._state.players[self._seat]
        turn, moves_left, has_improved = self._clock()
        awaits_claim = self._unclaimed is not None and turn == state.turn and self._has_built()
        clock = moves_left, has_improved, awaits_claim
        start = _Node(spots, player.engine, player.oxygen, *clock, ())
        search = _Search(self, goal)
        while line := search.best_line(start):
            used = Counter(line.cubes).items()
            lacking = {c: held for c, n in used if n > (held := state.cubes[c[0]].count(c[1]))}
            if not lacking:
                last_turn = turn + (line.moves - moves_left + ROUNDS - 1) // ROUNDS
                improves_to = line.engine if line.engine > player.engine else None
                return Count(line.moves, last_turn, improves_to, line.is_whole)
            search.counted |= lacking
        return None

    def onward(self, spot: Spot, awaits_claim: bool) -> Iterator[tuple[_Leg, Spot]]:
        today = self._unclaimed if self._unclaimed and awaits_claim else self
        return ((leg, self._after(spot, leg)) for leg in today._legs[spot[0]])

    def _after(self, spot: Spot, leg: _Leg) -> Spot:
        return leg.to, spot[1] or leg.to in self._summits

    def _has_built(self) -> bool:
        state = self._state
        if state.phase is Phase.BUILD:
            return self._seat not in state.queue
        return state.phase is Phase.MOVE

    def _clock(self) -> tuple[int, int, bool]:
        """The turn of the seat's next move, its moves left then, and whether it has improved."""
        state, seat = self._state, self._seat
        if state.phase not in (Phase.MOVE, Phase.CLOSE):
            return state.turn, ROUNDS, False
        if seat not in state.queue:
            return state.turn + 1, ROUNDS, False
        return state.turn, state.queue.count(seat), state.players[seat].improved_engine


class _Line(NamedTuple):
    moves: int
    engine: int
    cubes: tuple[_Cube, ...]
    is_whole: bool = True


class _Search:
    def __init__(self, mountain: Mountain, goal: Collection[Spot]) -> None:
        self.counted: dict[_Cube, int] = {}
        self._mountain, self._goal = mountain, goal
        self._steps = count()
        self._moves_to_goal = cache(lambda power: mountain.moves_to(goal, power))
        self._at_least = cache(self._estimate)

    def best_line(self, start: _Node) -> _Line | None:
        """The shortest, and of those the one that leaves the engine lowest."""
        fewest = {start: 0}
        frontier = [(self._at_least(*start[:3]), 0, start, tuple[_Cube, ...]())]
        while frontier:
            (total, _), negated, node, cubes = heappop(frontier)
            moves = -negated  # Among equals, the longest line is tried first.
            if total == inf:
                break
            if moves > fewest[node]:
                continue
            if all(spot in self._goal for spot in node.spots):
                return _Line(moves, node.engine, cubes)
            for after, cube in self._following(node):
                if next(self._steps) >= STEPS_ALLOWED:
                    return _Line(int(total), start.engine, (), is_whole=False)
                if moves + 1 < fewest.get(after, inf):
                    fewest[after] = moves + 1
                    to_go, engine = self._at_least(*after[:3])
                    carried = (*cubes, cube) if cube else cubes
                    heappush(frontier, ((moves + 1 + to_go, engine), -moves - 1, after, carried))
        return None

    def _following(self, node: _Node) -> Iterator[tuple[_Node, _Cube | None]]:
        spots, engine, oxygen, moves_left, has_improved, awaits_claim, carried = node
        goes_on = moves_left > 1
        clock = (moves_left - 1, has_improved, awaits_claim) if goes_on else (ROUNDS, False, False)
        passed = _Node(spots, engine, oxygen, *clock, carried)
        if has_improved or awaits_claim:
            yield passed, None
        if not has_improved and engine < BEST_ENGINE:
            yield passed._replace(engine=engine + 1, has_improved=goes_on), None
        for index, spot in enumerate(spots):
            for (_, needed, cube), there in self._mountain.onward(spot, awaits_claim):
                discs, gone = oxygen - max(needed - engine, 0), carried
                if cube in self.counted:
                    if carried.count(cube) == self.counted[cube]:
                        continue
                    gone = tuple(sorted((*carried, cube)))
                if discs >= 0:
                    moved = (*spots[:index], there, *spots[index + 1 :])
                    yield _Node(moved, engine, discs, *clock, gone), cube

    def _estimate(self, spots: tuple[Spot, ...], engine: int, oxygen: int) -> tuple[float, int]:
        """Never more than the moves still needed, with the lowest engine that might do."""

        def with_engine(level: int) -> float:
            moves = self._moves_to_goal(level + oxygen)
            return level - engine + sum(moves.get(spot, inf) for spot in spots)

        return min((with_engine(level), level) for level in range(engine, BEST_ENGINE + 1))
