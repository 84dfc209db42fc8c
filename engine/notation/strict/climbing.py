"""Reading deliveries and Slow Plods, of which a player may name only enough to tell them apart."""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from itertools import pairwise

from engine.actions import Deliver, Plod
from engine.base.goods import Colour
from engine.base.hexes import Hex
from engine.base.refusals import IllegalAction, Rule
from engine.base.routes import Route
from engine.board import Side
from engine.notation.names import colour_named, places, unclear
from engine.rules.move import (
    deliveries,
    easiest_deliveries,
    fee,
    oxygen_needed,
    plods,
    standing_at,
    usable_links,
)
from engine.state import Phase, State
from engine.text import fold, listed

_MOST_CANDIDATES = 6


Search = Callable[[State, list[Side], Colour], list[Deliver]]


def _every_delivery(state: State, sides: list[Side], colour: Colour) -> list[Deliver]:
    return [move for move in deliveries(state) if move.climber in sides and move.colour is colour]


def read_delivery(text: str, state: State, search: Search = _every_delivery) -> Deliver:
    sides, words = _climbers(text, state)
    colour = colour_named("".join(words[:1]))
    with suppress(IllegalAction):
        if whole := whole_delivery(state, sides, colour, _cities(words[1:], state, ())):
            return whole
    legal = search(state, sides, colour)
    named = _cities(words[1:], state, {city for move in legal for city in move.route})
    if whole := whole_delivery(state, sides, colour, named):
        return whole
    if fitting := [move for move in legal if _passes_through(move.route, named)]:
        return _only_delivery(state, [move for move in fitting if move.route == named] or fitting)
    return guessed_delivery(state, sides, colour, named)


def whole_delivery(state: State, sides: list[Side], colour: Colour, named: Route) -> Deliver | None:
    """The delivery, if every city on its way is named. That takes no search."""
    starting_there = [side for side in sides if named[:1] == (standing_at(state, side),)]
    beside = usable_links(state, state.seat)
    is_linked = len(named) > 1 and all(b in beside.get(a, ()) for a, b in pairwise(named))
    is_whole = is_linked and len(starting_there) == 1
    return Deliver(starting_there[0], colour, named) if is_whole else None


def guessed_delivery(state: State, sides: list[Side], colour: Colour, named: Route) -> Deliver:
    """What a player probably meant by words that fit no legal delivery."""
    if not named:
        raise _refusal(_why_undeliverable(state, sides, colour), _deliverable(state))
    starting_there = [side for side in sides if named[0] == standing_at(state, side)]
    side = _likeliest_climber(state, starting_there or sides, named[-1])
    return Deliver(side, colour, _shortest_route(state, standing_at(state, side), named))


def read_plod(text: str, state: State) -> Plod:
    sides, words = _climbers(text, state)
    legal = [move for move in plods(state) if move.climber in sides]
    named = _cities(words, state, {move.city for move in legal})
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
        raise unclear(f"That could be {_plod_options(state, fitting)}. Which one?")
    return guessed_plod(state, sides, named)


def guessed_plod(state: State, sides: list[Side], named: Route) -> Plod:
    """What a player probably meant by words that fit no legal Slow Plod."""
    if not named:
        problem = f"There is no link that you can plod down from {_whereabouts(state, sides)}."
        raise _refusal(problem, _ploddable(state))
    side = _likeliest_climber(state, sides, named[0])
    if len(named) == 2:
        side = next((each for each in sides if standing_at(state, each) == named[0]), side)
    start, name = standing_at(state, side), state.board.name_of
    if len(named) == 2 and start != named[0]:
        problem = f"Your {side.title()} climber is at {name(start)}, not {name(named[0])}."
        raise _refusal(problem, _ploddable(state))
    if start == named[-1]:
        problem = f"Your {side.title()} climber is already at {name(start)}."
        raise _refusal(problem, _ploddable(state))
    return Plod(side, named[-1])


def _climbers(text: str, state: State) -> tuple[list[Side], list[str]]:
    """The climbers that the text may mean, and its other words."""
    if state.phase is not Phase.MOVE:
        raise IllegalAction("Climbers move only in the move phase.", Rule.MOVING)
    words = text.split()
    named = [side for side in Side if words and fold(words[0]) == side]
    return (named, words[1:]) if named else (list(Side), words)


def _cities(words: list[str], state: State, likely: Collection[Hex]) -> Route:
    return only_cities(state, places(" ".join(words), state.board, likely))


def only_cities(state: State, named: Sequence[Hex]) -> Route:
    for place in named:
        if place not in state.board.city_at:
            raise unclear(f"{place} is not a city. Name only the cities that the climber visits.")
    return tuple(named)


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
        f"{move.climber} {move.colour} {', '.join(map(state.board.name_of, move.route))}"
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


def _refusal(problem: str, advice: str) -> IllegalAction:
    return IllegalAction(f"{problem} {advice}".rstrip(), Rule.MOVING)


def _why_undeliverable(state: State, sides: list[Side], colour: Colour) -> str:
    player = state.player
    holders = [side for side in sides if colour in state.cubes[standing_at(state, side)]]
    if not holders:
        return f"There is no {colour} cube at {_whereabouts(state, sides)}."
    if player.cash < fee(player):
        return f"A delivery has a ${fee(player)} climbing fee, and you have ${player.cash}."
    return (
        f"From {_whereabouts(state, holders)}, you cannot reach a city that accepts {colour} "
        f"with engine {player.engine} and {player.oxygen} oxygen."
    )


def _whereabouts(state: State, sides: list[Side]) -> str:
    return listed((state.board.name_of(standing_at(state, side)) for side in sides), "or")


def _deliverable(state: State) -> str:
    colours = dict.fromkeys(move.colour for move in easiest_deliveries(state))
    return f"You can deliver {listed(colours, 'or')}." if colours else ""


def _ploddable(state: State) -> str:
    options = _plod_options(state, plods(state))
    return f"You can plod {options}." if options else ""


def _plod_options(state: State, moves: Iterable[Plod]) -> str:
    return listed((f"{move.climber} to {state.board.name_of(move.city)}" for move in moves), "or")
