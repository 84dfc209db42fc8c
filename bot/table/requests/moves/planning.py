"""Answering ahead, in private. Saving a game plays whatever plans are then due."""

from collections.abc import Callable, Sequence

from bot.table.messages.message import Message
from bot.table.messages.people import Caller, Person
from bot.table.messages.refusals import Refusal, refusing_if_illegal
from bot.table.model.orders import NO_BUILD, BidLimit, FirstFreeAction, Moves, Order, Shares
from bot.table.model.plans import Plan, Plans, Slot
from bot.table.table import Table
from bot.table.views.plans import plan_form
from engine import Phase, Special, State, decision, skip_to
from engine.decisions import IssuingShares, Moving
from engine.notation import read_preferences, read_queue
from engine.text import fold

HIGHEST_LIMIT = 999


class Planner:
    """One player's plans, each for the next time that its phase asks them."""

    def __init__(self, state: State, seat: int, person: Person, plans: Plans) -> None:
        self._state, self._seat, self._person, self._plans = state, seat, person, plans

    def set(self, phase: Phase, order: Order | None) -> None:
        if order:
            self._plans[self._slot(phase)] = Plan(order)
        else:
            self._plans.drop([self._slot(phase)])

    def set_shares(self, count: int) -> None:
        asked = decision(skip_to(self._state, self._seat, Phase.SHARES))
        assert isinstance(asked, IssuingShares)
        if not 0 <= count <= asked.most:
            raise Refusal(f"You can plan to issue 0 to {asked.most} shares.")
        self.set(Phase.SHARES, Shares(count))

    def set_bid_limit(self, dollars: int) -> None:
        if not 0 <= dollars <= HIGHEST_LIMIT:
            raise Refusal(f"A bid limit is from $0, which never bids, to ${HIGHEST_LIMIT}.")
        self.set(Phase.AUCTION, BidLimit(dollars))

    def set_actions(self, specials: Sequence[Special]) -> None:
        self.set(
            Phase.ACTIONS, FirstFreeAction(tuple(dict.fromkeys(specials))) if specials else None
        )

    def set_actions_as_typed(self, text: str) -> None:
        self.set_actions(read_preferences(text, self._state.board))

    def add_action(self, special: Special) -> None:
        order = self._order(Phase.ACTIONS)
        self.set_actions(
            [*(order.preferences if isinstance(order, FirstFreeAction) else ()), special]
        )

    def set_moves(self, text: str, after: Sequence[str] = ()) -> None:
        moves = (*after, *read_queue(text, self._state, self._seat))
        asked = decision(skip_to(self._state, self._seat, Phase.MOVE))
        assert isinstance(asked, Moving)
        if len(moves) > (room := asked.rounds - asked.number + 1):
            raise Refusal(f"You can queue only {room} here. Cancel the plan to start again.")
        if sum(fold(move).startswith("engine") for move in moves) > asked.may_improve:
            raise Refusal("You can improve your engine only once a turn. Queue a different move.")
        self.set(Phase.MOVE, Moves(moves) if moves else None)

    def add_move(self, text: str) -> None:
        order = self._order(Phase.MOVE)
        self.set_moves(text, after=order.texts if isinstance(order, Moves) else ())

    def cancel(self) -> None:
        self._plans.drop(self._plans.slots_of(self._person))

    def confirm(self) -> None:
        self._plans.hold(self._plans.slots_of(self._person), is_on_hold=False)

    def _slot(self, phase: Phase) -> Slot:
        return Slot(self._person, skip_to(self._state, self._seat, phase).turn, phase)

    def _order(self, phase: Phase) -> Order | None:
        plan = self._plans.get(self._slot(phase))
        return plan.order if plan and not plan.problem else None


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
    confirm: bool = False,
) -> Message:
    """Change the parts that are given, and show the whole plan."""

    def change(planner: Planner) -> None:
        if cancel:
            planner.cancel()
        if confirm:
            planner.confirm()
        if shares is not None:
            planner.set_shares(shares)
        if bid_limit is not None:
            planner.set_bid_limit(bid_limit)
        if actions is not None:
            planner.set_actions_as_typed(actions)
        if no_build is not None:
            planner.set(Phase.BUILD, NO_BUILD if no_build else None)
        if moves is not None:
            planner.set_moves(moves)

    return await amend(table, caller, change)


async def amend(table: Table, caller: Caller, change: Callable[[Planner], None]) -> Message:
    async with table.open(caller) as game:
        seat, plans = game.require_player(caller), await game.plans()
        with refusing_if_illegal():
            change(Planner(game.state, seat, caller.person, plans))
        sequel = await table.save(game)
    if sequel.has_ended or game.state.players[seat].out:
        return Message("Your plan has been played, and your game is over.")
    theirs = {slot: plans[slot] for slot in plans.slots_of(caller.person)}
    return await table.workers.search(caller.server, plan_form, game, seat, theirs)
