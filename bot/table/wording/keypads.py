"""The buttons and menus for each kind of decision."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias, TypeVar

from bot.table.messages import MENU_SIZE, Button, Menu, Option, Tone
from bot.table.wording.choices import UNLISTED_ROUTES, describe, detour, main_moves, offered
from bot.table.wording.move_codes import exact_code
from engine import Phase, Side, State, actions, notate
from engine.actions import Move
from engine.rules.build import claim_cost, claims
from engine.steering import Draft
from engine.text import counted

T = TypeVar("T")
Row: TypeAlias = Menu | Sequence[Button]

MENUS_PER_PAGE = 4
_BUTTONS_PER_ROW = 5
_QUICK_BIDS = 3


def keypad(state: State) -> list[Row]:
    """Up to four rows. What does not fit is behind a More button."""
    if state.phase is Phase.BUILD:
        return _building(state)
    moves = main_moves(state)
    if state.drawn:
        return _resupply(state, moves)
    match state.phase:
        case Phase.SHARES:
            quick = [
                _button(m, counted(n, "share") if n else "No shares") for n, m in enumerate(moves)
            ]
            return [
                quick[:_BUTTONS_PER_ROW],
                *_menu(state, "More shares", moves[_BUTTONS_PER_ROW:]),
            ]
        case Phase.AUCTION:
            bids: list[Move] = [move for move in moves if isinstance(move, actions.Bid)]
            quick = [
                _button(m, describe(state, m)) for m in (*bids[:_QUICK_BIDS], *moves[len(bids) :])
            ]
            return [quick, *_menu(state, "A higher bid", bids[_QUICK_BIDS:])]
        case Phase.ACTIONS:
            return [[_button(m, m.special.label) for m in moves if isinstance(m, actions.Choose)]]
        case Phase.CLIMBERS:
            return _menu(state, "Choose a Base Camp", moves)
        case _:
            always = [m for m in moves if isinstance(m, actions.ImproveEngine | actions.Pass)]
            climbs = [move for move in moves if move not in always]
            room = MENU_SIZE - len(always)
            moves = [*climbs[:room], *always, *climbs[room:]]
            return _menu(state, f"Choose your move{_caveat(state)}", moves)


def all_choices(state: State) -> list[Menu]:
    """Every choice, however many menus that takes."""
    if state.phase is Phase.BUILD:
        return [*_numbered("Complete a link", "way", _links(state)), *start_menus(Draft(state))]
    menus = _numbered("Choices", "play", [_option(state, move) for move in main_moves(state)])
    return [menu._replace(placeholder=menu.placeholder + _caveat(state)) for menu in menus]


def start_menus(draft: Draft, steps: str = "") -> list[Menu]:
    board = draft.state.board
    options = [
        Option(
            f"From {board.name_of(city)}",
            f"{steps} {city}".strip(),
            board.city_at[city].side.title(),
        )
        for city in draft.starts
    ]
    return _numbered("Add a second path" if steps else "Steer any other track", "steer", options)


def _caveat(state: State) -> str:
    return "" if offered(state).is_complete else f". {UNLISTED_ROUTES}"


def _building(state: State) -> list[Row]:
    links = _numbered("Complete a link", "way", _links(state))
    starts = start_menus(Draft(state))
    buttons = [
        _button(claim, f"Claim {claim.side.title()} route: ${claim_cost(state, claim.side)}")
        for claim in claims(state)
    ]
    buttons.append(_button(actions.Pass(), "Finish building"))
    if len(links) > 2 or len(starts) > 1:
        buttons.append(Button("More choices", "more 1"))
    return [*links[:2], *starts[:1], buttons]


def _links(state: State) -> list[Option]:
    name = state.board.name_of
    return [
        Option(
            f"{name(way.path[0])} to {name(way.path[-1])}: ${way.cost}",
            f"{way.path[0]} {way.path[-1]} 0",
            f"{counted(way.tiles, 'tile')}, +1 income. You see it before you build.",
        )
        for way in offered(state).ways
    ]


def _resupply(state: State, moves: list[Move]) -> list[Row]:
    placements = [move for move in moves if isinstance(move, actions.PlaceCube)]
    groups = {
        f"Put {colour} on a city in {side.title()}": [
            _option(state, move)
            for move in placements
            if move.colour is colour and state.board.city_at[move.city].side is side
        ]
        for colour in state.drawn
        for side in Side
    }
    if any(len(options) > MENU_SIZE for options in groups.values()):
        return _menu(state, "Place a cube", moves)
    return [Menu(placeholder, "play", options) for placeholder, options in groups.items()]


def _menu(state: State, placeholder: str, moves: list[Move]) -> list[Row]:
    if not moves:
        return []
    menu = Menu(placeholder, "play", [_option(state, move) for move in moves[:MENU_SIZE]])
    return [menu, [Button("More choices", "more 1")]] if len(moves) > MENU_SIZE else [menu]


def _numbered(placeholder: str, verb: str, options: list[Option]) -> list[Menu]:
    parts = list(in_groups(options, MENU_SIZE))
    return [
        Menu(placeholder if len(parts) == 1 else f"{placeholder} ({n} of {len(parts)})", verb, part)
        for n, part in enumerate(parts, start=1)
    ]


def in_groups(items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def _option(state: State, move: Move) -> Option:
    return Option(describe(state, move), exact_code(state, move), detour(state, move))


def _button(move: Move, label: str) -> Button:
    is_declining = move in (actions.Drop(), actions.Pass(), actions.IssueShares(0))
    return Button(label, f"play {notate(move)}", Tone.PLAIN if is_declining else Tone.MAIN)
