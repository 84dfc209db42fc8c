"""The private form on which a player sees and changes their plan."""

from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from bot.storage.models import PlanRow
from bot.table.game import Game
from bot.table.messages import MENU_SIZE, Button, Menu, Message, Option, Stamp, Tone
from bot.table.wording.choices import UNLISTED_ROUTES, describe, detour, offered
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
)
from engine.actions import ImproveEngine, Pass
from engine.base.finance import MOST_SHARES, SHARE_PRICE
from engine.notation.loose.reading import read_typed
from engine.rehearsal import next_turn_with
from engine.rules.move import BEST_ENGINE, ROUNDS
from engine.text import counted

UNSET = "-"
HIGHEST_LIMIT = 999

_ASK_ME = Option("Ask me when the time comes", UNSET)
_LIMITS = (*range(1, 21), 25, 30)
_LONGEST_VALUE = 100


class Queueable(NamedTuple):
    options: list[Option]
    is_complete: bool = True


def plan_form(game: Game, seat: int, plans: list[PlanRow], moves: Queueable) -> Message:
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
    if not moves.is_complete:
        lines.append(f"-# {UNLISTED_ROUTES} Use `/plan moves:` for that.")

    most_shares = MOST_SHARES - state.players[seat].shares
    preferred = orders.get(Phase.ACTIONS, [])
    options = {
        Phase.SHARES: ("shares to issue", _share_options(most_shares)),
        Phase.AUCTION: ("bid limit", _limit_options()),
        Phase.ACTIONS: (
            "add your next choice of action" if preferred else "first choice of action",
            [Option(each.label, each.value) for each in Special if each not in preferred],
        ),
        Phase.MOVE: ("queue a move", moves.options),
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


def moves_to_queue(state: State, seat: int, queued: list[str]) -> Queueable:
    """What the seat could do on today's track, after the moves that it has already queued.

    This searches the position, so it is not for the event loop.
    """
    is_moving = state.phase is Phase.MOVE and seat in state.queue
    if len(queued) >= (state.queue.count(seat) if is_moving else ROUNDS):
        return Queueable([])
    player, engine = state.players[seat], notate(ImproveEngine())
    has_improved = is_moving and player.improved_engine
    options = [Option("Pass", notate(Pass()))]
    is_queued = any(order.startswith(engine) for order in queued)
    if player.engine < BEST_ENGINE and not has_improved and not is_queued:
        options.insert(0, Option("Improve your engine", engine))
    rehearsal = _rehearsal(state, seat, queued)
    if rehearsal is None:
        return Queueable(options)
    choices = offered(rehearsal)
    climbs = [move for move in choices.moves if move not in (ImproveEngine(), Pass())]
    fitting = [move for move in climbs if len(notate(move)) <= _LONGEST_VALUE]
    shown = fitting[: MENU_SIZE - len(options) - 1]
    options += (Option(describe(rehearsal, m), notate(m), detour(rehearsal, m)) for m in shown)
    return Queueable(options, choices.is_complete and len(shown) == len(climbs))


def _rehearsal(state: State, seat: int, queued: list[str]) -> State | None:
    if len(state.players[seat].climbers) < len(Side):
        return None
    rehearsal = replace(state, phase=Phase.MOVE, auction=None, drawn=(), queue=(seat,) * ROUNDS)
    with suppress(IllegalAction):
        for order in queued:
            rehearsal, _ = apply(rehearsal, seat, read_typed(order, rehearsal), SecretChance(""))
        if (rehearsal.phase, rehearsal.due) == (Phase.MOVE, seat):
            return rehearsal
    return None
