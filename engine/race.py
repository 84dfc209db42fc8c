"""How far each player has to go. `engine.fewest_moves` says what the counts assume."""

from functools import cached_property
from math import inf
from typing import NamedTuple

from engine.base.goods import Colour
from engine.base.hexes import Hex
from engine.board import Side, SummitRoute
from engine.fewest_moves import Count, Mountain, Spot
from engine.reach import Reach
from engine.rules.move import BEST_ENGINE
from engine.state import Climber, State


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
    """If so, the counts are for after the claim."""
    lacks_power: bool = False
    """The track and cubes are there, but the best engine and the player's oxygen are too little."""
    lacks_cube: tuple[Colour, ...] = ()
    """What the Summit accepts, if no cube on the map can be delivered to it."""
    highest: tuple[Hex, Count] | None = None
    """How high it can get, if that is short of the Summit and above where it is."""


class Progress(NamedTuple):
    ascents: tuple[Ascent, ...]
    to_finish: Count | None
    """For both climbers, who share the cubes, the oxygen and the engine."""


def progress(state: State) -> list[Progress]:
    """By seat. It searches the position, so it is not for an event loop."""
    reach = Reach(state, 0)
    gaps = {route: reach.tiles_from(route.step) | {route.summit: 0} for route in state.board.routes}
    return [_Racer(state, seat, gaps).progress() for seat in range(len(state.players))]


class _Racer:
    def __init__(self, state: State, seat: int, gaps: dict[SummitRoute, dict[Hex, int]]) -> None:
        self._state, self._seat, self._gaps = state, seat, gaps
        self._player = state.players[seat]
        self._home = {(camp, True) for camp in state.board.base_camps}
        self._top = {(route.summit, True) for route in state.board.routes}

    def progress(self) -> Progress:
        placed = [(each, (each.at, each.summited)) for each in self._player.climbers if each.at]
        ascents = tuple(self._ascent(*each) for each in placed)
        if len(ascents) < len(Side) or not all(ascent.to_home for ascent in ascents):
            return Progress(ascents, None)
        mountain = self._mountain(any(ascent.lacks_claim for ascent in ascents))
        return Progress(ascents, mountain.fewest(tuple(spot for _, spot in placed), self._home))

    def _ascent(self, climber: Climber, spot: Spot) -> Ascent:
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
            ascent = Ascent(
                climber, route, mountain.fewest((spot,), goal), None, tiles, lacks_claim
            )
        if climber.summited or ascent.to_summit:
            goal = self._home
            ascent = ascent._replace(to_home=mountain.fewest((spot,), goal))
        if ascent.to_home:
            return ascent
        if spot in mountain.moves_to(goal, inf).keys() - mountain.moves_to(goal, BEST_ENGINE):
            ascent = ascent._replace(lacks_power=True)
        if goal is self._home:
            return ascent
        if tiles == 0 and all(
            summited for _, summited in mountain.moves_to({(route.summit, True)}, inf)
        ):
            ascent = ascent._replace(lacks_cube=self._state.accepts(route.summit))
        return ascent._replace(highest=self._highest(spot))

    def _highest(self, spot: Spot) -> tuple[Hex, Count] | None:
        board = self._state.board
        above = (city for city in board.cities if city.feet > board.city_at[spot[0]].feet)
        for city in sorted(above, key=lambda city: -city.feet):
            if moves := self._as_it_is.fewest((spot,), {(city.hex, False)}):
                return (city.hex, moves) if moves.is_exact else None
        return None

    def _mountain(self, supposing_claims: bool) -> Mountain:
        return self._once_claimed if supposing_claims else self._as_it_is

    @cached_property
    def _as_it_is(self) -> Mountain:
        return Mountain(self._state, self._seat)

    @cached_property
    def _once_claimed(self) -> Mountain:
        return self._as_it_is.once_claimed()
