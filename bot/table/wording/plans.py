"""The private form on which a player sees and changes their plan."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from bot.storage.models import PlanRow
from bot.table.game import Game
from bot.table.messages import MENU_SIZE, Button, Menu, Message, Option, Stamp, Tone
from bot.table.wording.choices import describe, detour, main_moves
from bot.table.wording.text import escape
from engine import (
    IllegalAction,
    Phase,
    SecretChance,
    Side,
    Special,
    State,
    apply,
    notate,
    parse_action,
)
from engine.actions import ImproveEngine, Pass
from engine.base.finance import MOST_SHARES, SHARE_PRICE
from engine.base.refusals import counted
from engine.rules.move import ROUNDS
from engine.standing_orders import next_turn_with

UNSET = "-"
HIGHEST_LIMIT = 999

_ASK_ME = Option("Ask me when the time comes", UNSET)
_LIMITS = (*range(1, 21), 25, 30)
_LONGEST_VALUE = 100


def plan_form(game: Game, seat: int, plans: list[PlanRow]) -> Message:
    state, phases = game.state, list(Phase)
    turns = {phase: next_turn_with(state, seat, phase) for phase in phases}
    ahead = [plan for plan in plans if plan.orders and plan.turn >= turns[Phase(plan.phase)]]
    ahead.sort(key=lambda plan: (plan.turn, phases.index(Phase(plan.phase))))
    orders = {
        Phase(plan.phase): plan.orders
        for plan in ahead
        if plan.turn == turns[Phase(plan.phase)] and not plan.problem
    }
    lines = ["**Your plan**, which only you can see", *(_line(state, plan) for plan in ahead)]
    lines += ["Nothing is planned. Whatever you choose below is saved at once."] * (not ahead)
    lines.append("-# If a part is no longer legal, I skip it and ping you, and this form says why.")

    most_shares = MOST_SHARES - state.players[seat].shares
    preferred = orders.get(Phase.ACTIONS, [])
    options = {
        Phase.SHARES: ("shares to issue", _share_options(most_shares)),
        Phase.AUCTION: ("bid limit", _limit_options()),
        Phase.ACTIONS: (
            "add your next choice of action" if preferred else "first choice of action",
            [Option(each.label, each.value) for each in Special if each not in preferred],
        ),
        Phase.MOVE: ("queue a move", list(_move_options(state, seat, orders.get(Phase.MOVE, [])))),
    }
    menus = [
        Menu(f"Turn {turns[phase]}: {what}", f"plan {phase}", [*choices[: MENU_SIZE - 1], _ASK_ME])
        for phase, (what, choices) in options.items()
    ]
    buttons = [
        Button("Ask me about building", f"plan build {UNSET}")
        if Phase.BUILD in orders
        else Button(f"No build in turn {turns[Phase.BUILD]}", "plan build"),
        Button("Cancel plan", "plan cancel", Tone.DANGER, enabled=bool(ahead)),
    ]
    if any(plan.suspended for plan in ahead):
        buttons.insert(0, Button("Confirm plan", "plan confirm", Tone.MAIN))
    return Message("\n".join(lines), [*menus, buttons], Stamp(game.row.id))


def _line(state: State, plan: PlanRow) -> str:
    first = plan.orders[0]
    match plan.phase:
        case Phase.SHARES:
            intent = f"issue {counted(int(first.split()[1]), 'share')}"
        case Phase.AUCTION:
            intent = f"bid up to ${first}" if int(first) else "do not bid"
        case Phase.ACTIONS:
            intent = "take " + ", or else ".join(Special(order).label for order in plan.orders)
        case Phase.BUILD:
            intent = "no build"
        case _:
            moves = (" ".join(map(state.board.name_of, order.split())) for order in plan.orders)
            intent = escape(", then ".join(moves))
    line = f"- Turn {plan.turn}: {intent}."
    if plan.problem:
        return f"{line} ⚠️ **Not played.** {escape(plan.problem)}"
    return f"{line} ⏸️ **On hold** after an undo, until you confirm it." if plan.suspended else line


def _share_options(most: int) -> list[Option]:
    issues = (
        Option(f"{counted(n, 'share')}: +${n * SHARE_PRICE}", str(n)) for n in range(1, most + 1)
    )
    return [Option("No shares", "0"), *issues]


def _limit_options() -> list[Option]:
    how = "I raise by $1 at a time, then use Turn Order Pass if you can, then drop out."
    return [Option("Do not bid", "0"), *(Option(f"Up to ${n}", str(n), how) for n in _LIMITS)]


def _move_options(state: State, seat: int, queued: list[str]) -> Iterator[Option]:
    """What the seat could do on today's track, after the moves that it has already queued."""
    is_moving = state.phase is Phase.MOVE and seat in state.queue
    if len(queued) >= (state.queue.count(seat) if is_moving else ROUNDS):
        return
    if notate(ImproveEngine()) not in queued:
        yield Option("Improve your engine", notate(ImproveEngine()))
    yield Option("Pass", notate(Pass()))
    if len(state.players[seat].climbers) < len(Side):
        return
    rehearsal = replace(state, phase=Phase.MOVE, auction=None, drawn=(), queue=(seat,) * ROUNDS)
    with suppress(IllegalAction):
        for order in queued:
            rehearsal, _ = apply(rehearsal, seat, parse_action(order, rehearsal), SecretChance(""))
        if (rehearsal.phase, rehearsal.due) == (Phase.MOVE, seat):
            for move in main_moves(rehearsal):
                if move not in (ImproveEngine(), Pass()) and len(notate(move)) <= _LONGEST_VALUE:
                    yield Option(describe(rehearsal, move), notate(move), detour(rehearsal, move))
