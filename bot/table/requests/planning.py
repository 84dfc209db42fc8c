"""Answering ahead, in private. `autopilot` carries the plans out."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from bot.storage.models import PlanRow
from bot.table.autopilot import plans_in
from bot.table.game import Game
from bot.table.messages import Caller, Message, Refusal
from bot.table.table import Table
from bot.table.wording.plans import HIGHEST_LIMIT, UNSET, moves_to_queue, plan_form
from bot.table.wording.text import escape
from engine import IllegalAction, Phase
from engine.base.finance import MOST_SHARES
from engine.notation.loose.planned import read_preferences, read_queue
from engine.rehearsal import next_turn_with
from engine.rules.move import ROUNDS
from engine.text import fold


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

    def set_actions(self, text: str, after: Sequence[str] = ()) -> None:
        specials = (each.value for each in read_preferences(text, self.game.state.board))
        self.set(Phase.ACTIONS, list(dict.fromkeys([*after, *specials])))

    def set_moves(self, text: str, after: Sequence[str] = ()) -> None:
        state = self.game.state
        moves = [*after, *read_queue(text, state, self.seat)]
        this_phase = state.phase is Phase.MOVE and self.seat in state.queue
        room = state.queue.count(self.seat) if this_phase else ROUNDS
        if len(moves) > room:
            raise Refusal(f"You can queue only {room} here. Cancel the plan to start again.")
        improvements = sum(fold(move).startswith("engine") for move in moves)
        if improvements + (this_phase and state.players[self.seat].improved_engine) > 1:
            raise Refusal("You can improve your engine only once a turn. Queue a different move.")
        self.set(Phase.MOVE, moves)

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
            planner.set_actions(actions)
        if no_build is not None:
            planner.set(Phase.BUILD, ["pass"] if no_build else [])
        if moves is not None:
            planner.set_moves(moves)
    return await _form(table, planner)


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
                planner.set_actions(value, after=planner.orders(Phase.ACTIONS))
            case Phase.BUILD:
                planner.set(Phase.BUILD, ["pass"])
            case Phase.MOVE:
                planner.set_moves(value, after=planner.orders(Phase.MOVE))
    return await _form(table, planner)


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


async def _form(table: Table, planner: _Planner) -> Message:
    """As things stand after the commit, by when a part of the plan may have been played."""
    game = planner.game
    if game.state.result or game.state.players[planner.seat].out:
        return Message("Your plan has been played, and your game is over.")
    seat, queued = planner.seat, planner.orders(Phase.MOVE)
    moves = await table.thinker.search(game.row.guild_id, moves_to_queue, game.state, seat, queued)
    return plan_form(game, seat, planner.plans, moves)


def _cancel(planner: _Planner) -> None:
    for each in planner.plans:
        each.orders = []
