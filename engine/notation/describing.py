"""A move in plain words, with what it gives and costs."""

from engine import actions
from engine.actions import Build, Lay, Move
from engine.base.finance import SHARE_PRICE
from engine.events import TrackBuilt
from engine.notation.writing import notate
from engine.rules import build
from engine.rules.move import FEE, fee, oxygen_needed, standing_at
from engine.rules.paths import as_paths
from engine.state import Phase, Special, State
from engine.text import counted

_SPECIALS = {
    Special.SUMMIT_PUSH: "make both your moves first, back to back",
    Special.SHERPA: f"pay no ${FEE} climbing fees this turn",
    Special.OXYGEN: "take a disc, worth +1 engine on any one move",
    Special.RESUPPLY: "draw 2 cubes and put 1 on any city",
    Special.TURN_ORDER_PASS: "pass once in the next auction and stay in",
}
_PASSES = {
    Phase.AUCTION: "Use Turn Order Pass and stay in",
    Phase.BUILD: "Finish building",
    Phase.MOVE: "Pass this move",
}


def describe(state: State, move: Move) -> str:
    """A legal move as a menu would offer it: "2 shares: +$10, expenses $5"."""
    name = state.board.name_of
    match move:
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
            return f"{special.label}: {_effect(state, special)}"
        case actions.PlaceCube(colour, city):
            return f"{colour.title()} cube on {name(city)}"
        case actions.PlaceClimber(city):
            side = state.board.city_at[city].side.title()
            return f"{name(city)} ({side}): has {', '.join(state.cubes[city]) or 'no cubes'}"
        case Lay() | Build():
            return _describe_track(state, move)
        case actions.Claim(side):
            cost = build.claim_cost(state, side)
            return f"Claim the {side.title()} Summit route: ${cost}, +1 income"
        case actions.Deliver(side, colour, route):
            links, price = len(route) - 1, fee(state.player)
            charge = f"${price}" if price else "no fee"
            terms = f"{counted(links, 'link')}, +{links} income, {charge}"
            oxygen = _oxygen(oxygen_needed(state, route))
            return f"{side.title()} climber: {colour} to {name(route[-1])}, {terms}{oxygen}"
        case actions.Plod(side, city):
            oxygen = _oxygen(oxygen_needed(state, (standing_at(state, side), city)))
            return f"{side.title()} climber: plod down to {name(city)}, no income, no fee{oxygen}"
        case actions.ImproveEngine():
            return f"Improve your engine to {state.player.engine + 1}: $1 more each turn"


def spelled(state: State, move: Move) -> str:
    """A move as one would type it: its notation, with names for the cities."""
    if isinstance(move, Build):
        paths = (" ".join(map(state.board.name_of, path)) for path in move.paths)
        return f"build {'; '.join(paths)}"
    return " ".join(map(state.board.name_of, notate(move).split()))


def _effect(state: State, special: Special) -> str:
    if special is not Special.RESUPPLY:
        return _SPECIALS[special]
    if not state.cubes_in_bag:
        return "does nothing now, as the bag is empty"
    return f"{_SPECIALS[special]} ({state.cubes_in_bag} in the bag)"


def _describe_track(state: State, move: Lay | Build) -> str:
    _, (built,) = build.construct(state, move)
    assert isinstance(built, TrackBuilt)
    paths = move if isinstance(move, Build) else as_paths(state, move)
    income = f"+{len(built.links)} income" if built.links else "no link yet"
    return f"{spelled(state, paths).removeprefix('build ')}: ${built.cost}, {income}"


def _oxygen(discs: int) -> str:
    return f", {discs} oxygen" if discs else ""
