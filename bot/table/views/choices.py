"""The buttons and menus for each kind of decision. They search, so keep them off the event loop."""

from collections.abc import Iterable

from bot.table.messages.controls import AllChoices, Play, ShowWay, Steer
from bot.table.messages.message import Button, Menu, Option, Row, Tone
from bot.table.views.asking import UNLISTED_ROUTES
from engine import Colour, Draft, Hex, Side, State, actions, decision, decisions, offers, rehearse
from engine.actions import Move
from engine.events import RouteClaimed, TrackBuilt
from engine.notation import code_for, describe, notate
from engine.text import counted, listed

_QUICK_SHARES = 5
_QUICK_BIDS = 3


def choices(state: State) -> list[Row]:
    moves = offers(state).moves
    match decision(state):
        case decisions.IssuingShares():
            labels = ["No shares", *(counted(n, "share") for n in range(1, _QUICK_SHARES))]
            quick = [_button(move, label) for move, label in zip(moves, labels, strict=False)]
            return [quick, _menu(state, "More shares", moves[_QUICK_SHARES:])]
        case decisions.Bidding():
            bids = [move for move in moves if isinstance(move, actions.Bid)]
            likely = (*bids[:_QUICK_BIDS], *moves[len(bids) :])
            quick = [_button(move, describe(state, move)) for move in likely]
            return [quick, _menu(state, "A higher bid", bids[_QUICK_BIDS:])]
        case decisions.ChoosingAction(free):
            return [[_button(actions.Choose(special), special.label) for special in free]]
        case decisions.PlacingCube():
            colours = dict.fromkeys(state.drawn)
            return [menu for colour in colours for menu in resupply_menus(state, colour)]
        case decisions.PlacingClimber():
            return [_menu(state, "Choose a Base Camp", moves)]
        case decisions.Building():
            claims = (_claim(state, move) for move in moves if isinstance(move, actions.Claim))
            finish = _button(actions.Pass(), "Finish building")
            return [_links(state), starts(Draft(state)), [*claims, finish]]
        case decisions.Moving():
            climbs_first = sorted(moves, key=_is_essential)
            return [_menu(state, f"Choose your move{_caveat(state)}", climbs_first)]


def all_choices(state: State) -> list[Menu]:
    if isinstance(decision(state), decisions.Building):
        return [_links(state), starts(Draft(state))]
    return [_menu(state, f"Choices{_caveat(state)}", offers(state).moves)]


def resupply_menus(state: State, colour: Colour) -> list[Menu]:
    """Where a cube of this colour can go: a menu for each side."""
    return [
        _menu(
            state,
            f"Put {colour} on a city in {side.title()}",
            (
                actions.PlaceCube(colour, city.hex)
                for city in state.board.cities
                if city.side is side
            ),
        )
        for side in Side
    ]


def starts(draft: Draft, steps: tuple[Hex | int, ...] = ()) -> Menu:
    cities = (draft.state.board.city_at[city] for city in draft.starts)
    options = [Option(f"From {c.name}", Steer((*steps, c.hex)), c.side.title()) for c in cities]
    if steps:
        return Menu("Add a second path", options, rows=2)
    return Menu("Steer any other track", options, overflow=AllChoices())


def detour(state: State, move: Move) -> str:
    """What tells apart two deliveries with the same description."""
    if isinstance(move, actions.Deliver) and len(move.route) > 2:
        return f"via {listed(map(state.board.name_of, move.route[1:-1]))}"
    return ""


def _links(state: State) -> Menu:
    builds = (move for move in offers(state).moves if isinstance(move, actions.Build))
    options = [_link(state, build) for build in builds]
    return Menu("Complete a link", options, rows=2, overflow=AllChoices())


def _link(state: State, build: actions.Build) -> Option:
    built, name = rehearse(state, build).events[0], state.board.name_of
    assert isinstance(built, TrackBuilt)
    one, *_, other = build.paths[0]
    detail = f"{counted(len(built.hexes), 'tile')}, +1 income. You see it before you build."
    return Option(f"{name(one)} to {name(other)}: ${built.cost}", ShowWay(one, other), detail)


def _claim(state: State, claim: actions.Claim) -> Button:
    claimed = rehearse(state, claim).events[0]
    assert isinstance(claimed, RouteClaimed)
    return _button(claim, f"Claim {claim.side.title()} route: ${claimed.cost}")


def _caveat(state: State) -> str:
    return "" if offers(state).is_complete else f". {UNLISTED_ROUTES}"


def _menu(state: State, title: str, moves: Iterable[Move]) -> Menu:
    return Menu(title, [_option(state, move) for move in moves], overflow=AllChoices())


def _option(state: State, move: Move) -> Option:
    control = Play(code_for(state, move))
    return Option(describe(state, move), control, detour(state, move), _is_essential(move))


def _is_essential(move: Move) -> bool:
    return isinstance(move, actions.ImproveEngine | actions.Pass)


def _button(move: Move, label: str) -> Button:
    is_declining = move in (actions.Drop(), actions.Pass(), actions.IssueShares(0))
    return Button(label, Play(notate(move)), Tone.PLAIN if is_declining else Tone.MAIN)
