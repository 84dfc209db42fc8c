"""How far each player has to go, in moves.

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
from functools import cache, cached_property
from heapq import heappop, heappush
from itertools import count
from math import inf
from typing import NamedTuple, TypeAlias

from engine.actions import Deliver, ImproveEngine, Pass, Plod
from engine.analysis.reach import Reach, with_every_claim
from engine.base.goods import Colour
from engine.base.hexes import Hex, steps_from
from engine.base.track import Route
from engine.board import Side, SummitRoute
from engine.rules.build import has_built
from engine.rules.move import BEST_ENGINE, ROUNDS, effort_of
from engine.state import Climber, Cube, Phase, Spot, State, arrival

STEPS_ALLOWED = 20_000
"""Moves tried for one question: about 50 ms."""

Line: TypeAlias = tuple[Deliver | Plod | ImproveEngine | Pass, ...]

_WAIT, _IMPROVE = Pass(), ImproveEngine()


class Count(NamedTuple):
    """How many moves something takes, and when they would be made."""

    moves: int
    turn: int
    """The turn of the last of them."""
    improves_to: int | None = None
    """The lowest engine that will do, if some of the moves must improve it."""
    is_exact: bool = True
    """False if the search was cut short: it takes at least this many, and may be impossible."""


class Ascent(NamedTuple):
    """One climber's way up and down, were it to make all its player's moves, or what it lacks."""

    climber: Climber
    route: SummitRoute
    """The Summit route that the fewest tiles would join it to."""
    to_summit: Count | None = None
    """None if it has summited, or cannot."""
    to_home: Count | None = None
    """By way of a Summit. None if it cannot get there."""
    tiles: int | None = 0
    """The track that is missing between it and the Step. None if no track can get there."""
    lacks_claim: bool = False
    """The route is yet to be claimed, and the counts are for after the claim."""
    lacks_power: bool = False
    """The track and cubes are there, but the best engine and the player's oxygen are too little."""
    lacks_cube: tuple[Colour, ...] = ()
    """What the Summit accepts, if no cube on the map can be delivered to it."""
    highest: tuple[Hex, Count] | None = None
    """How high it can get, if that is short of the Summit and above where it is."""
    line: Line = ()
    """The moves of the furthest exact count: home, or else the Summit, or else the highest city."""


def progress(state: State) -> list["Progress"]:
    """Each seat's progress. Reading it searches the position, so it is not for an event loop."""
    gaps = _gaps(state)
    return [Progress(state, seat, gaps) for seat in range(len(state.players))]


def ascent_of(state: State, seat: int, climber: Climber) -> Ascent:
    """One climber's part of `progress`."""
    return Progress(state, seat, _gaps(state)).ascent(climber, (climber.at or "", climber.summited))


def next_moves(state: State, seat: int) -> tuple[int, int, bool]:
    """The turn of a seat's next move, its moves left then, and whether it has improved."""
    if state.phase not in (Phase.MOVE, Phase.CLOSE):
        return state.turn, ROUNDS, False
    if seat not in state.queue:
        return state.turn + 1, ROUNDS, False
    return state.turn, state.queue.count(seat), state.players[seat].improved_engine


def _gaps(state: State) -> dict[SummitRoute, dict[Hex, int]]:
    reach = Reach(state, 0)
    return {route: reach.tiles_from(route.step) | {route.summit: 0} for route in state.board.routes}


class _Leg(NamedTuple):
    to: Hex
    engine: int
    cube: Cube | None
    """None for a Slow Plod."""
    route: Route = ()

    def made_by(self, side: Side) -> Deliver | Plod:
        return Deliver(side, self.cube[1], self.route) if self.cube else Plod(side, self.to)


_Act: TypeAlias = _Leg | ImproveEngine | Pass


class _Found(NamedTuple):
    length: Count
    acts: tuple[_Act, ...]

    def line_of(self, side: Side) -> Line:
        return tuple(act.made_by(side) if isinstance(act, _Leg) else act for act in self.acts)


class Mountain:
    """Every move that one seat's climbers could make, from any city and with any engine."""

    def __init__(self, state: State, seat: int, unclaimed: "Mountain | None" = None) -> None:
        self._state, self._seat, self._unclaimed = state, seat, unclaimed
        reach, board = Reach(state, seat), state.board
        self._legs: dict[Hex, list[_Leg]] = defaultdict(list)
        self._arrivals: dict[Spot, list[tuple[Spot, int]]] = defaultdict(list)
        for city, efforts in reach.efforts.items():
            plods = {to: e for to, e in efforts.items() if board.is_down(city, to)}
            self._legs[city] += (_Leg(to, engine, None) for to, engine in plods.items())
            for colour in sorted(set(state.cubes[city])):
                self._legs[city] += (
                    _Leg(route[-1], effort_of(state, route), (city, colour), route)
                    for route in reach.routes(city, colour)
                )
            for leg in self._legs[city]:
                for spot in ((city, False), (city, True)):
                    self._arrivals[arrival(board, spot, leg.to)].append((spot, leg.engine))

    def once_claimed(self) -> "Mountain":
        """The moves that the seat would have if it claimed the Summit routes as soon as it can."""
        return Mountain(with_every_claim(self._state, self._seat), self._seat, unclaimed=self)

    def moves_to(self, goal: Collection[Spot], power: float) -> dict[Spot, int]:
        """The moves from each spot to the goal, with this much power and endless cubes."""
        arrivals = self._arrivals
        return steps_from(goal, lambda to: (at for at, engine in arrivals[to] if engine <= power))

    def fewest(self, spots: tuple[Spot, ...], goal: Collection[Spot]) -> _Found | None:
        """The moves that put climbers at all these spots in the goal at once. None if none do."""
        state, player = self._state, self._state.players[self._seat]
        turn, moves_left, has_improved = next_moves(state, self._seat)
        is_too_late = turn == state.turn and has_built(state, self._seat)
        awaits_claim = self._unclaimed is not None and is_too_late
        clock = moves_left, has_improved, awaits_claim
        start = _Node(spots, player.engine, player.oxygen, *clock, ())
        search = _Search(self, goal)
        while line := search.best_line(start):
            used = Counter(a.cube for a in line.acts if isinstance(a, _Leg) and a.cube).items()
            lacking = {c: held for c, n in used if n > (held := state.cubes[c[0]].count(c[1]))}
            if not lacking:
                last_turn = turn + (line.moves - moves_left + ROUNDS - 1) // ROUNDS
                improves_to = line.engine if line.engine > player.engine else None
                return _Found(Count(line.moves, last_turn, improves_to, line.is_whole), line.acts)
            search.counted |= lacking
        return None

    def onward(self, spot: Spot, awaits_claim: bool) -> Iterator[tuple[_Leg, Spot]]:
        today = self._unclaimed if self._unclaimed and awaits_claim else self
        return ((leg, arrival(self._state.board, spot, leg.to)) for leg in today._legs[spot[0]])


class Progress:
    """How far one player has to go. Each part is searched for when it is first read."""

    def __init__(self, state: State, seat: int, gaps: dict[SummitRoute, dict[Hex, int]]) -> None:
        self._state, self._seat, self._gaps = state, seat, gaps
        self._player = player = state.players[seat]
        self._placed = [(each, (each.at, each.summited)) for each in player.climbers if each.at]
        self._home = {(camp, True) for camp in state.board.base_camps}
        self._top = {(summit, True) for summit in state.board.summits}

    @cached_property
    def ascents(self) -> tuple[Ascent, ...]:
        return tuple(self.ascent(*each) for each in self._placed)

    @cached_property
    def to_finish(self) -> Count | None:
        """The count for both climbers, who share the cubes, the oxygen and the engine."""
        ascents = self.ascents
        if len(ascents) < len(Side) or not all(ascent.to_home for ascent in ascents):
            return None
        mountain = self._mountain(any(ascent.lacks_claim for ascent in ascents))
        both = mountain.fewest(tuple(spot for _, spot in self._placed), self._home)
        return both.length if both else None

    def ascent(self, climber: Climber, spot: Spot) -> Ascent:
        city, claims = spot[0], self._player.claims
        route = min(
            self._gaps,
            key=lambda r: (
                self._gaps[r].get(city, inf),
                r.side not in claims,
                r.side is not climber.side,
            ),
        )
        tiles, lacks_claim = self._gaps[route].get(city), route.side not in claims
        if climber.summited:
            ascent, mountain, goal = Ascent(climber, route), self._as_it_is, self._home
        else:
            mountain, goal = self._mountain(lacks_claim), self._top
            ascent = Ascent(climber, route, tiles=tiles, lacks_claim=lacks_claim)
            if up := mountain.fewest((spot,), goal):
                ascent = ascent._replace(to_summit=up.length, line=up.line_of(climber.side))
        if climber.summited or ascent.to_summit:
            goal = self._home
            if home := mountain.fewest((spot,), goal):
                line = home.line_of(climber.side) or ascent.line
                return ascent._replace(to_home=home.length, line=line)
        if spot in mountain.moves_to(goal, inf).keys() - mountain.moves_to(goal, BEST_ENGINE):
            ascent = ascent._replace(lacks_power=True)
        if goal is self._home:
            return ascent
        if tiles == 0 and all(
            summited for _, summited in mountain.moves_to({(route.summit, True)}, inf)
        ):
            ascent = ascent._replace(lacks_cube=self._state.accepts(route.summit))
        return self._with_highest(ascent, spot)

    def _with_highest(self, ascent: Ascent, spot: Spot) -> Ascent:
        board = self._state.board
        above = (city for city in board.cities if city.feet > board.city_at[spot[0]].feet)
        for city in sorted(above, key=lambda city: -city.feet):
            if found := self._as_it_is.fewest((spot,), {(city.hex, False)}):
                highest = (city.hex, found.length) if found.length.is_exact else None
                return ascent._replace(highest=highest, line=found.line_of(ascent.climber.side))
        return ascent

    def _mountain(self, supposing_claims: bool) -> Mountain:
        return self._once_claimed if supposing_claims else self._as_it_is

    @cached_property
    def _as_it_is(self) -> Mountain:
        return Mountain(self._state, self._seat)

    @cached_property
    def _once_claimed(self) -> Mountain:
        return self._as_it_is.once_claimed()


class _Node(NamedTuple):
    """All that the search remembers of a position."""

    spots: tuple[Spot, ...]
    engine: int
    oxygen: int
    moves_left: int
    """In this turn."""
    has_improved: bool
    awaits_claim: bool
    """The supposed Summit routes are shut for the rest of this turn."""
    carried: tuple[Cube, ...]
    """Only those that are being counted."""


class _Line(NamedTuple):
    moves: int
    engine: int
    acts: tuple[_Act, ...]
    is_whole: bool = True


class _Search:
    def __init__(self, mountain: Mountain, goal: Collection[Spot]) -> None:
        self.counted: dict[Cube, int] = {}
        self._mountain, self._goal = mountain, goal
        self._steps = count()
        self._moves_to_goal = cache(lambda power: mountain.moves_to(goal, power))
        self._at_least = cache(self._estimate)

    def best_line(self, start: _Node) -> _Line | None:
        """The shortest line to the goal, and of those the one that leaves the engine lowest."""
        fewest = {start: 0}
        frontier = [(self._at_least(*start[:3]), 0, start, tuple[_Act, ...]())]
        while frontier:
            (total, _), negated, node, acts = heappop(frontier)
            moves = -negated  # Among equals, the longest line is tried first.
            if total == inf:
                break
            if moves > fewest[node]:
                continue
            if all(spot in self._goal for spot in node.spots):
                return _Line(moves, node.engine, acts)
            for after, act in self._following(node):
                if next(self._steps) >= STEPS_ALLOWED:
                    return _Line(int(total), start.engine, (), is_whole=False)
                if moves + 1 < fewest.get(after, inf):
                    fewest[after] = moves + 1
                    to_go, engine = self._at_least(*after[:3])
                    made = (*acts, act)
                    heappush(frontier, ((moves + 1 + to_go, engine), -moves - 1, after, made))
        return None

    def _following(self, node: _Node) -> Iterator[tuple[_Node, _Act]]:
        spots, engine, oxygen, moves_left, has_improved, awaits_claim, carried = node
        goes_on = moves_left > 1
        clock = (moves_left - 1, has_improved, awaits_claim) if goes_on else (ROUNDS, False, False)
        passed = _Node(spots, engine, oxygen, *clock, carried)
        if has_improved or awaits_claim:
            yield passed, _WAIT
        if not has_improved and engine < BEST_ENGINE:
            yield passed._replace(engine=engine + 1, has_improved=goes_on), _IMPROVE
        for index, spot in enumerate(spots):
            for leg, there in self._mountain.onward(spot, awaits_claim):
                _, needed, cube, _ = leg
                discs, gone = oxygen - max(needed - engine, 0), carried
                if cube in self.counted:
                    if carried.count(cube) == self.counted[cube]:
                        continue
                    gone = tuple(sorted((*carried, cube)))
                if discs >= 0:
                    moved = (*spots[:index], there, *spots[index + 1 :])
                    yield _Node(moved, engine, discs, *clock, gone), leg

    def _estimate(self, spots: tuple[Spot, ...], engine: int, oxygen: int) -> tuple[float, int]:
        """A lower bound on the moves still needed, with the lowest engine that might do."""

        def with_engine(level: int) -> float:
            moves = self._moves_to_goal(level + oxygen)
            return level - engine + sum(moves.get(spot, inf) for spot in spots)

        return min((with_engine(level), level) for level in range(engine, BEST_ENGINE + 1))
