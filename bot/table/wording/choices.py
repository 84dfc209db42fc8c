"""The legal moves as a player would choose among them, each with what it gives and costs.

Everything here is plain text.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from engine import (
    Board,
    Phase,
    Special,
    State,
    actions,
    decode_state,
    encode_state,
    legal_moves,
    notate,
)
from engine.actions import Build, Lay, Move
from engine.base.finance import SHARE_PRICE
from engine.deliveries import distinct_deliveries
from engine.events import TrackBuilt
from engine.rules import build, move
from engine.rules.paths import as_paths
from engine.text import counted, listed
from engine.ways import Way, cheapest_ways

_SPECIALS = {
    Special.SUMMIT_PUSH: "make both your moves first, back to back",
    Special.SHERPA: f"pay no ${move.FEE} climbing fees this turn",
    Special.OXYGEN: "take a disc, worth +1 engine on any one move",
    Special.RESUPPLY: "draw 2 cubes and put 1 on any city",
    Special.TURN_ORDER_PASS: "pass once in the next auction and stay in",
}
_PASSES = {
    Phase.AUCTION: "Use Turn Order Pass and stay in",
    Phase.BUILD: "Finish building",
    Phase.MOVE: "Pass this move",
}

UNLISTED_ROUTES = "There are too many routes to list them all. You can type any legal one."

_POSITIONS_REMEMBERED = 32


class Choices(NamedTuple):
    moves: tuple[Move, ...]
    is_complete: bool = True
    """False if deliveries with other outcomes may have been missed: say `UNLISTED_ROUTES`."""
    ways: tuple[Way, ...] = ()
    """The links among the moves."""


def offered(state: State) -> Choices:
    """The legal moves, best earners first: track as whole links, and one route for each outcome.

    On a crowded board this is too slow for the event loop, so the answer is also remembered.
    """
    return _offered(encode_state(state), state.board)


def main_moves(state: State) -> list[Move]:
    return list(offered(state).moves)


@lru_cache(_POSITIONS_REMEMBERED)
def _offered(position: bytes, board: Board) -> Choices:
    state = decode_state(position, board)
    match state.phase:
        case Phase.BUILD:
            ways = tuple(cheapest_ways(state))
            links = (way.build for way in ways)
            return Choices((*build.claims(state), *links, actions.Pass()), ways=ways)
        case Phase.MOVE:
            deliveries, is_complete = distinct_deliveries(state)
            longest_first = sorted(deliveries, key=lambda delivery: -len(delivery.route))
            passing, *others = move.other_than_deliveries(state)
            return Choices((*longest_first, *others, passing), is_complete)
        case _:
            return Choices(tuple(legal_moves(state)))


def single_tiles(state: State) -> Iterator[Build]:
    return (as_paths(state, lay) for lay in legal_moves(state) if isinstance(lay, Lay))


def effect(state: State, special: Special) -> str:
    if special is not Special.RESUPPLY:
        return _SPECIALS[special]
    if not state.cubes_in_bag:
        return "does nothing now, as the bag is empty"
    return f"{_SPECIALS[special]} ({state.cubes_in_bag} in the bag)"


def describe(state: State, choice: Move) -> str:
    name = state.board.name_of
    match choice:
        case actions.IssueShares(0):
            return "No shares"
        case actions.IssueShares(count):
            expenses = state.player.ledger.expenses + count
            return f"{counted(count, 'share')}: +${count * SHARE_PRICE}, expenses ${expenses}"
        case actions.Bid(dollars):
            return f"Bid ${dollars}"
        case actions.Drop():
            return "Drop out"
        case actions.Pass():
            return _PASSES[state.phase]
        case actions.Choose(special):
            return f"{special.label}: {effect(state, special)}"
        case actions.PlaceCube(colour, city):
            return f"{colour.title()} cube on {name(city)}"
        case actions.PlaceClimber(city):
            side = state.board.city_at[city].side.title()
            return f"{name(city)} ({side}): has {', '.join(state.cubes[city]) or 'no cubes'}"
        case Lay() | Build():
            return _describe_track(state, choice)
        case actions.Claim(side):
            cost = build.claim_cost(state, side)
            return f"Claim the {side.title()} Summit route: ${cost}, +1 income"
        case actions.Deliver(side, colour, route):
            links, fee = len(route) - 1, move.fee(state.player)
            terms = f"{counted(links, 'link')}, +{links} income, {f'${fee}' if fee else 'no fee'}"
            oxygen = _oxygen(move.oxygen_needed(state, route))
            return f"{side.title()} climber: {colour} to {name(route[-1])}, {terms}{oxygen}"
        case actions.Plod(side, city):
            oxygen = _oxygen(move.oxygen_needed(state, (move.standing_at(state, side), city)))
            return f"{side.title()} climber: plod down to {name(city)}, no income, no fee{oxygen}"
        case actions.ImproveEngine():
            return f"Improve your engine to {state.player.engine + 1}: $1 more each turn"


def detour(state: State, choice: Move) -> str:
    """What tells apart two deliveries with the same description."""
    if isinstance(choice, actions.Deliver) and len(choice.route) > 2:
        return f"via {listed(map(state.board.name_of, choice.route[1:-1]))}"
    return ""


def spelled(state: State, choice: Move) -> str:
    """A move as one would type it: its notation, with names for the cities."""
    if isinstance(choice, Build):
        paths = (" ".join(map(state.board.name_of, path)) for path in choice.paths)
        return f"build {'; '.join(paths)}"
    return " ".join(map(state.board.name_of, notate(choice).split()))


def _describe_track(state: State, choice: Lay | Build) -> str:
    _, (built,) = build.construct(state, choice)
    assert isinstance(built, TrackBuilt)
    paths = choice if isinstance(choice, Build) else as_paths(state, choice)
    income = f"+{len(built.links)} income" if built.links else "no link yet"
    return f"{spelled(state, paths).removeprefix('build ')}: ${built.cost}, {income}"


def _oxygen(discs: int) -> str:
    return f", {discs} oxygen" if discs else ""
