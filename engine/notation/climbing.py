"""Reading deliveries and Slow Plods, of which a player may name only enough to tell them apart."""

from collections import deque
from collections.abc import Sequence
from itertools import pairwise

from engine.actions import Deliver, Plod
from engine.base.goods import Colour
from engine.base.hexes import Hex
from engine.base.refusals import IllegalAction, Rule, listed
from engine.base.routes import Route
from engine.board import Side
from engine.notation.names import fold, pick, places, unclear
from engine.rules.move import deliveries, oxygen_needed, plods, standing_at, usable_links
from engine.state import Phase, State

_MOST_CANDIDATES = 6


def read_delivery(text: str, state: State) -> Deliver:
    sides, words = _climbers(text, state)
    colour = pick("".join(words[:1]), {colour.value: colour for colour in Colour}, "a cube colour")
    legal = [move for move in deliveries(state) if move.climber in sides and move.colour is colour]
    likely = {city for move in legal for city in move.route}
    named = tuple(places(" ".join(words[1:]), state.board, likely))

    starting_there = [side for side in sides if named[:1] == (standing_at(state, side),)]
    beside = usable_links(state, state.seat)
    is_whole_route = len(named) > 1 and all(b in beside.get(a, ()) for a, b in pairwise(named))
    if is_whole_route and len(starting_there) == 1:
        return Deliver(starting_there[0], colour, named)
    if fitting := [move for move in legal if _passes_through(move.route, named)]:
        return _only_delivery(state, [move for move in fitting if move.route == named] or fitting)
    if not named:
        raise IllegalAction(f"You cannot deliver a {colour} cube anywhere now.", Rule.MOVING)
    side = _likeliest_climber(state, starting_there or sides, named[-1])
    return Deliver(side, colour, _shortest_route(state, standing_at(state, side), named))


def read_plod(text: str, state: State) -> Plod:
    sides, words = _climbers(text, state)
    legal = [move for move in plods(state) if move.climber in sides]
    named = places(" ".join(words), state.board, {move.city for move in legal})
    if len(named) > 2:
        raise IllegalAction("A Slow Plod goes exactly one link. Name where it ends.", Rule.MOVING)
    fitting = [
        move
        for move in legal
        if _passes_through((standing_at(state, move.climber), move.city), named)
    ]
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        options = (f"{move.climber} to {state.board.name_of(move.city)}" for move in fitting)
        raise unclear(f"That could be {listed(options, 'or')}. Which one?")
    if not named:
        raise IllegalAction("There is no link that you can plod down now.", Rule.MOVING)
    if len(named) == 2:
        sides = [side for side in sides if standing_at(state, side) == named[0]]
        if not sides:
            start = state.board.name_of(named[0])
            raise IllegalAction(f"That climber is not at {start}.", Rule.MOVING)
    return Plod(_likeliest_climber(state, sides, named[-1]), named[-1])


def _climbers(text: str, state: State) -> tuple[list[Side], list[str]]:
    """The climbers that the text may mean, and its other words."""
    if state.phase is not Phase.MOVE:
        raise IllegalAction("Climbers move only in the move phase.", Rule.MOVING)
    words = text.split()
    named = [side for side in Side if words and fold(words[0]) == side]
    return (named, words[1:]) if named else (list(Side), words)


def _passes_through(route: Route, named: Sequence[Hex]) -> bool:
    """Whether the route visits these cities in order, and ends at the last of them."""
    remaining = iter(route)
    return not named or (route[-1] == named[-1] and all(city in remaining for city in named))


def _only_delivery(state: State, fitting: list[Deliver]) -> Deliver:
    by_effect = {
        (move.climber, move.route[-1], len(move.route), oxygen_needed(state, move.route)): move
        for move in reversed(fitting)
    }
    if len(by_effect) == 1:
        return fitting[0]
    routes = [
        f"{move.climber} {move.colour} {', '.join(map(state.board.name_of, move.route[1:]))}"
        for move in by_effect.values()
    ]
    more = "; and others" if len(routes) > _MOST_CANDIDATES else ""
    raise unclear(f"Which route? It could be: {'; '.join(routes[:_MOST_CANDIDATES])}{more}.")


def _likeliest_climber(state: State, sides: list[Side], target: Hex) -> Side:
    city = state.board.city_at.get(target)
    return city.side if city and city.side in sides else sides[0]


def _shortest_route(state: State, start: Hex, named: Route) -> Route:
    """What the player probably meant by an illegal delivery, so that the rules can say why."""
    beside = usable_links(state, state.seat)
    route: Route = (start,)
    for target in named:
        legs: dict[Hex, Route] = {route[-1]: ()}
        frontier = deque(legs)
        while frontier:
            here = frontier.popleft()
            for city in beside.get(here, ()):
                if city not in legs:
                    legs[city] = (*legs[here], city)
                    frontier.append(city)
        route += legs.get(target, (target,))
    return route
