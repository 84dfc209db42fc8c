"""Carrying out players' plans when their moments come.

A planned move is told like any other, so that nobody else learns of the plan.
"""

from sqlmodel import col, select

from bot.storage.models import Decider, PlanRow
from bot.table.game import Game
from engine import IllegalAction, Phase, Special, State, legal_moves
from engine.actions import Choose, Move
from engine.base.refusals import Rule
from engine.notation.loose.reading import read_typed
from engine.outlook import Danger, danger
from engine.standing_orders import bid_up_to

_WARNINGS = {
    Danger.CERTAIN: "It would have put you out of the game.",
    Danger.LIKELY: "It would have put you out of the game, unless you then earned more income.",
}


async def plans_in(game: Game, user_id: int | None = None) -> list[PlanRow]:
    query = select(PlanRow).where(PlanRow.game_id == game.row.id).order_by(col(PlanRow.turn))
    if user_id is not None:
        query = query.where(PlanRow.user_id == user_id)
    return list(await game.session.exec(query))


async def follow_plans(game: Game) -> None:
    plans = {(plan.user_id, plan.turn, plan.phase): plan for plan in await plans_in(game)}
    while game.is_live and not game.state.drawn:
        state = game.state
        plan = plans.get((game.seats[state.seat].user_id or 0, state.turn, state.phase))
        if plan is None or plan.suspended or plan.problem or not plan.orders:
            break
        try:
            played = game.attempt(state.seat, _planned_move(state, plan))
            if risk := danger(state, played.state, played.events):
                raise IllegalAction(_WARNINGS[risk], Rule.ENDING)
        except IllegalAction as illegal:
            plan.problem = illegal.message
            game.story.prompt()
            break
        if state.phase is not Phase.AUCTION:
            plan.orders = plan.orders[1:] if state.phase is Phase.MOVE else []
        game.keep(played, Decider.PLAN, plan.user_id)
    for plan in plans.values():
        if not plan.orders or plan.turn < game.state.turn:
            await game.session.delete(plan)


def _planned_move(state: State, plan: PlanRow) -> Move:
    if state.phase is Phase.AUCTION:
        return bid_up_to(state, int(plan.orders[0]))
    if state.phase is Phase.ACTIONS:
        free = set(legal_moves(state))
        for choice in (Choose(Special(order)) for order in plan.orders):
            if choice in free:
                return choice
        raise IllegalAction("Every action that you listed was taken.", Rule.ACTIONS)
    return read_typed(plan.orders[0], state)
