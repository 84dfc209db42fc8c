"""The buttons and menus for each kind of decision. They search, so keep them off the event loop."""

from collections.abc import Iterable, Sequence

from bot.table.messages.controls import AllChoices, Play, Steer
from bot.table.messages.message import Button, Menu, Option, Row, Tone
from bot.table.messages.spans import Name
from bot.table.views.asking import UNLISTED_ROUTES
from bot.table.views.links import link_options
from bot.table.views.money import left_after, mark, price
from bot.table.views.placing import base_camps, resupply_cities
from engine import Colour, Draft, Hex, Side, State, actions, decision, decisions, offers, rehearse
from engine.actions import Move
from engine.events import RouteClaimed
from engine.notation import code_for, describe, notate
from engine.text import counted, listed

_QUICK_SHARES = 5
_QUICK_BIDS = 3


def choices(state: State, names: Sequence[Name] = ()) -> list[Row]:
    """Without `names`, a rival goes unnamed."""
    moves = offers(state).moves
    match decision(state):
        case decisions.IssuingShares():
            issues = [move for move in moves if isinstance(move, actions.IssueShares)]
            quick = [_shares_button(state, move) for move in issues[:_QUICK_SHARES]]
            return [quick, _menu(state, "More shares", issues[_QUICK_SHARES:])]
        case decisions.Bidding(drop_cost=drop_cost):
            bids = [move for move in moves if isinstance(move, actions.Bid)]
            likely = (*bids[:_QUICK_BIDS], *moves[len(bids) :])
            quick = [_auction_button(state, move, drop_cost) for move in likely]
            return [quick, _menu(state, "A higher bid", bids[_QUICK_BIDS:])]
        case decisions.ChoosingAction(free):
            return [[_button(actions.Choose(special), special.label) for special in free]]
        case decisions.PlacingCube():
            return [*all_choices(state, names)]
        case decisions.PlacingClimber(camps):
            details = base_camps(state, names, camps).items()
            options = [_option(state, actions.PlaceClimber(camp), text) for camp, text in details]
            return [Menu("Choose a Base Camp", options, overflow=AllChoices())]
        case decisions.Building():
            claims = (_claim(state, move) for move in moves if isinstance(move, actions.Claim))
            finish = _button(actions.Pass(), "Finish building")
            return [_links(state), starts(Draft(state)), [*claims, finish]]
        case decisions.Moving():
            return [_menu(state, f"Choose your move{_caveat(state)}", moves)]


def all_choices(state: State, names: Sequence[Name] = ()) -> list[Menu]:
    match decision(state):
        case decisions.Building():
            return [_links(state), starts(Draft(state))]
        case decisions.PlacingCube(drawn):
            colours = dict.fromkeys(drawn)
            return [menu for colour in colours for menu in resupply_menus(state, colour, names)]
    return [_menu(state, f"Choices{_caveat(state)}", offers(state).moves)]


def resupply_menus(state: State, colour: Colour, names: Sequence[Name] = ()) -> list[Menu]:
    """Where a cube of this colour can go: a menu for each side."""
    options: dict[Side, list[Option]] = {side: [] for side in Side}
    for city, detail in resupply_cities(state, names, colour).items():
        option = _option(state, actions.PlaceCube(colour, city), detail)
        options[state.board.city_at[city].side].append(option)
    return [
        Menu(f"Put {colour} on a city in {side.title()}", options[side], overflow=AllChoices())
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


def detail_of(state: State, move: Move) -> str:
    """What goes under a move's description. That of shares has their arithmetic already."""
    warning = "" if isinstance(move, actions.IssueShares) else mark(state, move)
    return ", ".join(filter(None, (warning, detour(state, move))))


def _shares_button(state: State, move: actions.IssueShares) -> Button:
    shares = counted(move.count, "share") if move.count else "No shares"
    return _button(move, f"{shares}: {left_after(state, move)}")


def _auction_button(state: State, move: Move, drop_cost: int) -> Button:
    terms = f": pay {price(drop_cost)}" if isinstance(move, actions.Drop) else ""
    return _marked_button(state, move, f"{describe(state, move)}{terms}")


def _links(state: State) -> Menu:
    return Menu("Complete a link", link_options(state), rows=2, overflow=AllChoices())


def _claim(state: State, claim: actions.Claim) -> Button:
    claimed = rehearse(state, claim).events[0]
    assert isinstance(claimed, RouteClaimed)
    return _marked_button(state, claim, f"Claim {claim.side.title()} route: ${claimed.cost}")


def _caveat(state: State) -> str:
    return "" if offers(state).is_complete else f". {UNLISTED_ROUTES}"


def _menu(state: State, title: str, moves: Iterable[Move]) -> Menu:
    options = [_option(state, move, detail_of(state, move)) for move in moves]
    return Menu(title, options, overflow=AllChoices())


def _option(state: State, move: Move, detail: str) -> Option:
    control = Play(code_for(state, move))
    return Option(describe(state, move), control, detail, _is_essential(move))


def _is_essential(move: Move) -> bool:
    return isinstance(move, actions.ImproveEngine | actions.Pass)


def _marked_button(state: State, move: Move, label: str) -> Button:
    warning = mark(state, move)
    return _button(move, f"{label} ({warning})" if warning else label)


def _button(move: Move, label: str) -> Button:
    is_declining = move in (actions.Drop(), actions.Pass(), actions.IssueShares(0))
    return Button(label, Play(notate(move)), Tone.PLAIN if is_declining else Tone.MAIN)
