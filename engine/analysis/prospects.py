"""The track that a climber or a cube lacks, and a climber's way once that is laid.

Track is chosen for the fewest tiles that let today's cubes carry a climber, which can be more than
the fewest that reach the Step. It is laid by the rules, but for nothing and all at once.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from heapq import heappop, heappush
from itertools import count, pairwise
from typing import NamedTuple

from engine.analysis.links import Gaps, Way
from engine.analysis.race import Ascent, ascent_of
from engine.base.goods import Colour
from engine.base.hexes import EDGES, Hex, opposite
from engine.base.refusals import IllegalAction
from engine.base.track import Route, link_between
from engine.rules.move import BEST_ENGINE
from engine.rules.tiles import lay_tile, lays_for
from engine.state import State

_MOST_STEPS = 600
"""No search of the Everest board takes half as many."""


class Prospect(NamedTuple):
    """Some track that is missing, the position with it laid, and a climber's ascent there."""

    ways: tuple[Way, ...]
    state: State
    ascent: Ascent


class _Stage(NamedTuple):
    """A city on a climber's way, with any cube that it is carrying through."""

    city: Hex
    colour: Colour | None = None
    effort: int = 0


def prospect(state: State, seat: int, ascent: Ascent) -> Prospect:
    """The track that would get a climber up and home or, if none would, that to its Step."""
    board, climber, found = state.board, ascent.climber, Prospect((), state, ascent)
    if ascent.to_home:
        return found
    start, power = climber.at or "", BEST_ENGINE + state.players[seat].oxygen
    if not (climber.summited or ascent.to_summit):
        survey = Survey(state)
        found = _with_track(found, seat, survey.climb(start, board.summits.__contains__, power))
        if not found.ascent.to_summit:
            to_step = survey.walk(start, lambda city: city == ascent.route.step)
            return _with_track(Prospect((), state, ascent), seat, to_step)
    if found.ascent.to_home:
        return found
    top = start if climber.summited else found.ascent.route.summit
    down = Survey(found.state).climb(top, board.base_camps.__contains__, power)
    home = _with_track(found, seat, down)
    return home if home.ascent.to_home else found


def _with_track(found: Prospect, seat: int, route: Route) -> Prospect:
    """Link each city of a route to the next, unless the rules forbid some of that track."""
    state, ways = found.state, []
    printed = {each.link for each in state.board.routes}
    with suppress(IllegalAction, KeyError):
        for start, end in pairwise(route):
            if link_between(start, end) not in (*state.links, *printed):
                # Each link is sought afresh, as the last may have taken its hexes or its tiles.
                ways.append(way := Survey(state).links_from(start)[end])
                for lay in lays_for(state, [way.path]):
                    state, _ = lay_tile(state, lay)
        if ways:
            ascent = ascent_of(state, seat, found.ascent.climber)
            return Prospect((*found.ways, *ways), state, ascent)
    return found


class Survey:
    """Finds ways over the links that there are and those that there could be."""

    def __init__(self, state: State) -> None:
        self._state, self._gaps = state, Gaps(state.board, state.tiles)
        self.links_from = cache(self._links_from)

    def walk(self, start: Hex, is_goal: Callable[[Hex], bool]) -> Route:
        """The cities on the way to another that lacks the fewest tiles. Empty if there is none."""
        return self._cheapest(start, is_goal, lambda stage, city: [_Stage(city)])

    def climb(self, start: Hex, is_goal: Callable[[Hex], bool], power: int) -> Route:
        """Like `walk`, for a climber, who must carry a cube or plod down."""
        state, board = self._state, self._state.board

        def onward(stage: _Stage, city: Hex) -> Iterator[_Stage]:
            effort = stage.effort + board.effort(stage.city, city)
            if effort > power:
                return
            if not stage.colour and board.is_down(stage.city, city):
                yield _Stage(city)
            for colour in [stage.colour] if stage.colour else sorted(set(state.cubes[stage.city])):
                is_delivered = colour in state.accepts(city)
                yield _Stage(city) if is_delivered else _Stage(city, colour, effort)

        return self._cheapest(start, is_goal, onward)

    def missing(self, route: Route) -> list[Way]:
        """The links of a route that lack tiles."""
        ways = (self.links_from(start)[end] for start, end in pairwise(route))
        return [way for way in ways if way.tiles]

    def _cheapest(
        self,
        start: Hex,
        is_goal: Callable[[Hex], bool],
        onward: Callable[[_Stage, Hex], Iterable[_Stage]],
    ) -> Route:
        order, seen = count(), set()
        frontier: list[tuple[int, int, int, _Stage, Route]] = [(0, 0, 0, _Stage(start), (start,))]
        while frontier:
            tiles, links, _, stage, route = heappop(frontier)
            if stage in seen:
                continue
            seen.add(stage)
            if links and not stage.colour and is_goal(stage.city):
                return route
            for city, way in self.links_from(stage.city).items():
                # Track that the way has already used is not paid for twice.
                is_paid = (city, stage.city) in pairwise(route)
                laid = tiles + way.tiles * (not is_paid)
                for after in onward(stage, city):
                    if after not in seen:
                        heappush(frontier, (laid, links + 1, next(order), after, (*route, city)))
        return ()

    def nearby(self, city: Hex) -> tuple[dict[Hex, int], int | None]:
        """The tiles of each direct link from a city and, if a vast board cut the search short,
        the fewest that any other could take."""
        found = dict[Hex, int]()
        for steps, (tiles, path, _) in enumerate(self._tracks_from(city)):
            if path[-1] in self._state.board.city_at:
                found.setdefault(path[-1], tiles)
            if steps == _MOST_STEPS:
                return found, tiles
        return found, None

    def _links_from(self, city: Hex) -> dict[Hex, Way]:
        """The cheapest direct link to each city that could have one."""
        found = dict[Hex, Way]()
        for way in self._tracks_from(city):
            if way.path[-1] in self._state.board.city_at:
                found.setdefault(way.path[-1], way)
        return found

    def _tracks_from(self, city: Hex) -> Iterator[Way]:
        """Track from a city, as far as any other, cheapest first. A Summit route is free."""
        board, seen = self._state.board, set()
        for route in board.routes:
            up = (route.step, *route.via, route.summit)
            yield from (Way(0, path) for path in (up, up[::-1]) if path[0] == city)
        frontier = deque((Way(0, (city,)), edge) for edge in EDGES if city in board.takes_track)
        while frontier:
            (tiles, path, _), heading = frontier.popleft()
            ahead = board.exits[path[-1]][heading]
            if ahead is None or (ahead, heading) in seen:
                continue
            seen.add((ahead, heading))
            if ahead in board.city_at:
                if len(path) > 1 and ahead != city:
                    yield Way(tiles, (*path, ahead))
                continue
            yield Way(tiles, path := (*path, ahead))
            for edge, more in self._gaps.ways_out(ahead, opposite(heading)):
                add = frontier.append if more else frontier.appendleft
                add((Way(tiles + more, path), edge))
