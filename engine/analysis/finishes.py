"""The soonest turn in which each player could finish, with all that they can build and choose.

It is a bound, not a plan: whatever is hard to count is supposed to go the player's way. They get
Oxygen in every turn, no rival takes their cubes or their hexes, only this turn is limited by
money, and the way down may use as many new tiles as the way up, for nothing.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import pairwise, product
from math import ceil, inf
from operator import add
from typing import NamedTuple

from engine.analysis.race import next_moves
from engine.analysis.stretches import Stretch, Stretches
from engine.base.finance import credit_left
from engine.base.track import Link, link_between
from engine.board import Side
from engine.rules.build import BUILDS_PER_TURN, TILE_COST, builds_left, has_built
from engine.rules.move import BEST_ENGINE, ROUNDS, fee
from engine.rules.specials import free
from engine.state import Cube, Phase, Special, State

_MOST_TURNS = 40


class Finish(NamedTuple):
    """A turn before which a player cannot finish, and one example of what it would take."""

    turn: int
    links: Mapping[Link, int]
    """The links that are missing, each with its tiles."""
    claims: tuple[Side, ...]
    oxygen: int
    """Discs beyond those that the player has."""
    cubes: tuple[Cube, ...]
    """Those that are not on the map."""
    is_buildable: bool
    """False if the example has more track than there is time to lay, or track not measured."""


class Outlook:
    """One player's soonest finish, and what would beat it. Each is None if there is none.

    Each is searched for when it is first read.
    """

    def __init__(self, finisher: "_Finisher") -> None:
        self._first, self._turns = finisher.first, finisher.turns

    @cached_property
    def alone(self) -> Finish | None:
        """The soonest with today's cubes, and no new track but their own."""
        return self._first(self._turns, cubes=False, track=False)

    @cached_property
    def with_cubes(self) -> Finish | None:
        """A sooner one, with the fewest cubes from the dice or Resupply.

        If there is no finish without them, it is the soonest with any help.
        """
        if self.alone is None:
            return self._first(self._turns, cubes=True, track=True)
        return self._sooner(cubes=True, track=False)

    @cached_property
    def with_track(self) -> Finish | None:
        """A sooner one, with the least track from rivals."""
        return self._sooner(cubes=False, track=True)

    @cached_property
    def with_both(self) -> Finish | None:
        """A sooner one, where neither would do without the other."""
        return None if self.with_cubes or self.with_track else self._sooner(cubes=True, track=True)

    @property
    def helped(self) -> Finish | None:
        return self.with_cubes or self.with_track or self.with_both

    def _sooner(self, *, cubes: bool, track: bool) -> Finish | None:
        if self.alone is None:
            return None
        turns = range(max(self.alone.turn - 1, self._turns.start), self.alone.turn)
        return self._first(turns, cubes=cubes, track=track)


def outlooks(state: State) -> dict[int, Outlook]:
    """The outlook of each seat that is still racing. Reading it is too slow for an event loop."""
    stretches = Stretches(state)
    racing = (seat for seat in state.order if seat not in state.finishers)
    return {seat: Outlook(_Finisher(state, seat, stretches)) for seat in racing}


class _Ascent(NamedTuple):
    """A way to a Summit, with the claim that it lacks and the ways home from there."""

    way: Stretch
    claim: Side | None
    descents: Sequence[Stretch]

    @property
    def builds(self) -> int:
        return self.way.tiles + bool(self.claim)


class _Trip(NamedTuple):
    """All that one climber has yet to do."""

    moves: int
    builds: int
    oxygen: int
    cubes: int
    up: _Ascent
    down: Stretch

    @property
    def fees(self) -> float:
        return self.up.way.fees + self.down.fees


class _Means:
    """What a seat can have by each turn, with or without new cubes and rivals' track."""

    def __init__(self, state: State, seat: int, *, cubes: bool, track: bool) -> None:
        self.has_luck, self._now = cubes, state.turn
        self._builders = state.order if track else (seat,)
        self._builds = sum(_builds_this_turn(state, each) for each in self._builders)
        self._oxygen = state.players[seat].oxygen + _may_choose(state, seat, Special.OXYGEN)
        may_draw = any(_may_choose(state, each, Special.RESUPPLY) for each in state.order)
        self._cubes = bool(state.drawn or (may_draw and state.cubes_in_bag))
        self._purse, self._build_cost = _purse(state, seat), 0 if track else TILE_COST
        self._fee = 0 if _may_choose(state, seat, Special.SHERPA) else fee(state.players[seat])

    def can_pay(self, turn: int, builds: int, fees: float) -> bool:
        return turn > self._now or builds * self._build_cost + fees * self._fee <= self._purse

    def builds(self, turn: int) -> int:
        return self._builds + BUILDS_PER_TURN * len(self._builders) * (turn - self._now)

    def oxygen(self, turn: int) -> int:
        return self._oxygen + turn - self._now

    def cubes(self, turn: int) -> float:
        return (self._cubes if turn == self._now else inf) if self.has_luck else 0

    def turn_for(self, builds: int, oxygen: int, cubes: int) -> int:
        building = ceil((builds - self._builds) / (BUILDS_PER_TURN * len(self._builders)))
        return self._now + max(0, building, oxygen - self._oxygen, cubes > self._cubes)


def _builds_this_turn(state: State, seat: int) -> int:
    if has_built(state, seat) or state.phase is Phase.CLOSE:
        return 0
    left = builds_left(state) if seat == state.due else BUILDS_PER_TURN
    return min(left, _purse(state, seat) // TILE_COST)


def _purse(state: State, seat: int) -> int:
    """The most that a seat could spend in this turn."""
    player, may_issue = state.players[seat], state.phase is Phase.SHARES and seat in state.queue
    return player.cash + may_issue * credit_left(player.shares)


def _may_choose(state: State, seat: int, special: Special) -> bool:
    if state.phase is Phase.ACTIONS:
        return not state.players[seat].special and special in free(state)
    return state.phase.number < Phase.ACTIONS.number


class _Finisher:
    """Pairs the ways of one seat's climbers."""

    def __init__(self, state: State, seat: int, stretches: Stretches) -> None:
        self._state, self._seat, self._stretches = state, seat, stretches
        self._player = state.players[seat]
        self._turn, self._moves_left, self._has_improved = next_moves(state, seat)
        self.turns = range(self._turn, self._turn + _MOST_TURNS)
        # Climbers who can meet may share their track.
        self._together: Callable[[int, int], int] = max if stretches.joins_sides else add
        self._ascents = cache(self._ascents_of)

    def first(self, turns: range, *, cubes: bool, track: bool) -> Finish | None:
        """The most modest finish in the first of these turns that has any."""
        means = _Means(self._state, self._seat, cubes=cubes, track=track)
        for turn in turns:
            engines = range(self._player.engine, BEST_ENGINE + 1)
            if pairs := [pair for each in engines for pair in self._pairs(turn, each, means)]:
                return min((self._finish(turn, pair, means) for pair in pairs), key=_modesty)
        return None

    def _pairs(self, turn: int, engine: int, means: _Means) -> Iterator[tuple[_Trip, _Trip]]:
        """Trips for both climbers that end by a turn, once the engine is at a level."""
        improvements, all_moves = engine - self._player.engine, self._moves_before(turn + 1)
        last_improved = self._turn + self._has_improved + improvements - 1
        if improvements and self._moves_before(last_improved) + 2 > all_moves:
            return
        moves, builds = all_moves - improvements, means.builds(turn)
        oxygen, cubes = means.oxygen(turn), means.cubes(turn)
        sides = [self._ascents(side, engine) for side in Side]
        shortest = [
            min((up.way.moves + up.descents[0].moves for up in ups), default=inf) for ups in sides
        ]
        ones, others = (
            sorted(self._trips(ups, turn, moves - spared, means), key=_trip_modesty)
            for ups, spared in zip(sides, reversed(shortest), strict=True)
        )
        for one in ones:
            for other in others:
                if (
                    one.moves + other.moves <= moves
                    and one.oxygen + other.oxygen <= oxygen
                    and (built := self._together(one.builds, other.builds)) <= builds
                    and one.cubes + other.cubes <= cubes
                    and means.can_pay(turn, built, one.fees + other.fees)
                    and self._both_home(one, other, means) <= all_moves
                ):
                    yield one, other
                    break

    def _ascents_of(self, side: Side, engine: int) -> list[_Ascent]:
        board, ways = self._state.board, self._stretches.towards
        climber = next((each for each in self._player.climbers if each.side is side), None)
        starts = [climber.at] if climber and climber.at else board.camps_on(side)
        home = ways(board.base_camps, engine)
        if climber and climber.summited:
            return [_Ascent(Stretch(0, 0, 0, 0), None, home[at]) for at in starts if home[at]]
        claims = self._player.claims
        return [
            _Ascent(way, None if route.side in claims else route.side, home[route.summit])
            for route, start in product(board.routes, starts)
            for way in ways((route.summit,), engine)[start]
            if home[route.summit]
        ]

    def _trips(
        self, ascents: Iterable[_Ascent], turn: int, moves: float, means: _Means
    ) -> Iterator[_Trip]:
        """One climber's trips that end by a turn, in so many moves."""
        builds, oxygen, cubes = means.builds(turn), means.oxygen(turn), means.cubes(turn)
        for ascent in ascents:
            up, claims = ascent.way, bool(ascent.claim)
            if up.moves > moves or up.cubes > cubes:
                continue
            waited = self._moves_before(means.turn_for(ascent.builds, up.oxygen, up.cubes))
            most = min(moves - up.moves, self._moves_before(turn + 1) - waited - bool(up.moves))
            for down in ascent.descents:
                if down.moves > most:
                    break
                needs = max(up.tiles, down.tiles) + claims, up.oxygen + down.oxygen
                if needs[0] <= builds and needs[1] <= oxygen and up.cubes + down.cubes <= cubes:
                    yield _Trip(up.moves + down.moves, *needs, up.cubes + down.cubes, ascent, down)

    def _both_home(self, one: _Trip, other: _Trip, means: _Means) -> int:
        """The moves, passes included, until the second to summit could be home."""
        a, b = one.up.way, other.up.way
        if not (a.moves and b.moves):
            return 0
        builds = self._together(one.up.builds, other.up.builds)
        ready = means.turn_for(builds, a.oxygen + b.oxygen, a.cubes + b.cubes)
        return self._moves_before(ready) + 1 + min(one.down.moves, other.down.moves)

    def _moves_before(self, turn: int) -> int:
        return max(self._moves_left + ROUNDS * (turn - self._turn - 1), 0)

    def _finish(self, turn: int, trips: Sequence[_Trip], means: _Means) -> Finish:
        legs = [leg for trip in trips for leg in (*trip.up.way.legs, *trip.down.legs)]
        links = {
            link_between(start, end): self._stretches.links[start][end]
            for leg in legs
            if leg.tiles
            for start, end in pairwise(leg.route)
            if self._stretches.links[start][end]
        }
        claims = tuple(sorted({trip.up.claim for trip in trips if trip.up.claim}))
        oxygen = max(sum(trip.oxygen for trip in trips) - self._player.oxygen, 0)
        cubes = tuple(leg.lacks for leg in legs if leg.lacks)
        is_in_time = sum(links.values()) + len(claims) <= means.builds(turn)
        is_buildable = is_in_time and self._stretches.guesses.isdisjoint(links)
        return Finish(turn, links, claims, oxygen, cubes, is_buildable)


def _trip_modesty(trip: _Trip) -> tuple[int, ...]:
    return trip.cubes, trip.up.way.tiles + trip.down.tiles, trip.oxygen


def _modesty(finish: Finish) -> tuple[int, ...]:
    return len(finish.cubes), not finish.is_buildable, sum(finish.links.values()), finish.oxygen
