"""Answering ahead, in private. `autopilot` carries the plans out."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot.storage.models import PlanRow
from bot.table.autopilot import plans_in
from bot.table.game import Game
from bot.table.messages import Caller, Message, Refusal
from bot.table.table import Table
from bot.table.wording.plans import HIGHEST_LIMIT, UNSET, plan_form
from bot.table.wording.text import escape
from engine import IllegalAction, Phase, Side, State
from engine.base.finance import MOST_SHARES
from engine.notation.names import colour_named, fold, places, special_named
from engine.rules.move import ROUNDS
from engine.standing_orders import next_turn_with


class _Planner:
    """One player's plans, each for the next time that its phase asks them."""

    def __init__(self, game: Game, seat: int, user_id: int, plans: list[PlanRow]) -> None:
        self.game, self.seat, self.plans = game, seat, plans
        self._user_id = user_id

    def orders(self, phase: Phase) -> list[str]:
        plan = self._plan(phase)
        return [] if plan.problem else plan.orders

    def set(self, phase: Phase, orders: list[str]) -> None:
        plan = self._plan(phase)
        plan.orders, plan.suspended, plan.problem = orders, False, None
        self.game.session.add(plan)

    def set_shares(self, count: int) -> None:
        most = MOST_SHARES - self.game.state.players[self.seat].shares
        if not 0 <= count <= most:
            raise Refusal(f"You can plan to issue 0 to {most} shares.")
        self.set(Phase.SHARES, [f"shares {count}"])

    def set_bid_limit(self, dollars: int) -> None:
        if not 0 <= dollars <= HIGHEST_LIMIT:
            raise Refusal(f"A bid limit is from $0, which never bids, to ${HIGHEST_LIMIT}.")
        self.set(Phase.AUCTION, [str(dollars)])

    def set_moves(self, moves: list[str]) -> None:
        state = self.game.state
        this_phase = state.phase is Phase.MOVE and self.seat in state.queue
        room = state.queue.count(self.seat) if this_phase else ROUNDS
        if len(moves) > room:
            raise Refusal(f"You can queue only {room} here. Cancel the plan to start again.")
        if [fold(move) for move in moves].count("engine") > 1:
            raise Refusal("You can improve your engine only once a turn. Queue a different move.")
        self.set(Phase.MOVE, [_checked_move(state, move) for move in moves])

    def _plan(self, phase: Phase) -> PlanRow:
        turn = next_turn_with(self.game.state, self.seat, phase)
        for plan in self.plans:
            if (plan.turn, plan.phase) == (turn, phase):
                return plan
        row = self.game.row
        self.plans.append(PlanRow(game_id=row.id, user_id=self._user_id, turn=turn, phase=phase))
        return self.plans[-1]


async def plan(
    table: Table,
    caller: Caller,
    *,
    shares: int | None = None,
    bid_limit: int | None = None,
    actions: str | None = None,
    no_build: bool | None = None,
    moves: str | None = None,
    cancel: bool = False,
) -> Message:
    """Change the parts that are given, and show the whole plan."""
    async with _planning(table, caller) as planner:
        if cancel:
            _cancel(planner)
        if shares is not None:
            planner.set_shares(shares)
        if bid_limit is not None:
            planner.set_bid_limit(bid_limit)
        if actions is not None:
            planner.set(Phase.ACTIONS, _specials(actions))
        if no_build is not None:
            planner.set(Phase.BUILD, ["pass"] if no_build else [])
        if moves is not None:
            planner.set_moves([move for move in moves.split(";") if move.strip()])
    return _form(planner)


async def amend(table: Table, caller: Caller, argument: str) -> Message:
    """One use of a control on the plan form."""
    part, _, value = argument.partition(" ")
    async with _planning(table, caller) as planner:
        match part:
            case "cancel":
                _cancel(planner)
            case "confirm":
                for each in planner.plans:
                    each.suspended = False
            case _ if value == UNSET:
                planner.set(Phase(part), [])
            case Phase.SHARES:
                planner.set_shares(int(value))
            case Phase.AUCTION:
                planner.set_bid_limit(int(value))
            case Phase.ACTIONS:
                preferences = [*planner.orders(Phase.ACTIONS), *_specials(value)]
                planner.set(Phase.ACTIONS, list(dict.fromkeys(preferences)))
            case Phase.BUILD:
                planner.set(Phase.BUILD, ["pass"])
            case Phase.MOVE:
                planner.set_moves([*planner.orders(Phase.MOVE), value])
    return _form(planner)


@asynccontextmanager
async def _planning(table: Table, caller: Caller) -> AsyncIterator[_Planner]:
    async with table.open(caller) as game:
        seat = game.require_player(caller)
        plans = await plans_in(game, caller.user_id)
        try:
            yield _Planner(game, seat, caller.user_id, plans)
        except IllegalAction as unclear:
            raise Refusal(escape(unclear.message)) from unclear
        await game.session.flush()  # `upkeep` reads the plans back, to play any that are due.


def _form(planner: _Planner) -> Message:
    """As things stand after the commit, by when a part of the plan may have been played."""
    game = planner.game
    if game.state.result or game.state.players[planner.seat].out:
        return Message("Your plan has been played, and your game is over.")
    return plan_form(game, planner.seat, planner.plans)


def _cancel(planner: _Planner) -> None:
    for each in planner.plans:
        each.orders = []


def _specials(text: str) -> list[str]:
    """A list with commas, or just names one after another."""
    chosen: list[str] = []
    for word in re.findall(r"[^\s,;>]+", text):
        if fold(word) in ("or", "else", "then", "and"):
            continue
        special = special_named(word).value
        chosen += [special] * (special not in chosen)
    return chosen


def _checked_move(state: State, text: str) -> str:
    """Whether it is legal depends on track and cubes to come, but its words can be checked now."""
    verb, *words = text.split()
    if words and fold(words[0]) in list(Side):
        words = words[1:]
    match fold(verb):
        case "engine" | "pass" if not words:
            pass
        case "deliver":
            colour_named("".join(words[:1]))
            places(" ".join(words[1:]), state.board)
        case "plod":
            places(" ".join(words), state.board)
        case _:
            raise Refusal(
                "Queue moves like this: `deliver red Icefall; engine`, or `plod`, `pass`."
            )
    return " ".join(text.split())
