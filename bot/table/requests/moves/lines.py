"""Playing a line from the sandbox for real."""

from dataclasses import replace
from functools import partial

from bot.storage.kinds import Decider
from bot.table.messages.message import Message
from bot.table.messages.people import Caller
from bot.table.messages.refusals import Refusal
from bot.table.messages.spans import Words
from bot.table.model.lines import Division
from bot.table.model.plans import Plan, Slot
from bot.table.model.sandboxes import Visit
from bot.table.model.steps import act
from bot.table.table import Table
from bot.table.views.lines import proposal, receipt
from bot.table.views.narration import Narrator
from engine import IllegalAction


async def play_line(table: Table, caller: Caller, visit: Visit) -> Message:
    """It says which moves would be made and which planned, until the caller is sure."""
    seat = visit.game.require_player(caller)
    division = await table.workers.search(caller.server, _divided, visit, seat)
    moments = {*division.planned, *((step.before.turn, step.before.phase) for step in division.now)}
    slots = [Slot(caller.person, *moment) for moment in moments]
    if not caller.is_sure:
        async with table.look(caller) as game:
            is_planned = not (await game.plans()).keys().isdisjoint(slots)
        asking = partial(proposal, visit, division, replaces_a_plan=is_planned)
        return await table.workers.search(caller.server, asking)

    async with table.open(replace(caller, stamp=visit.game.stamp)) as game:
        game.require_player(caller)
        if division.now:
            game.require_unpaused()
        plans = await game.plans()
        plans.drop(slots)
        for moment, order in division.planned.items():
            plans[Slot(caller.person, *moment)] = Plan(order)
        told: list[Words] = []
        for step in division.now:
            outcome = act(game, seat, step.move, Decider.PLAYER, caller.person)
            told.append(Narrator(game).lines(outcome.events)[0])
        await table.save(game)
    return receipt(game, division, told)


def _divided(visit: Visit, seat: int) -> Division:
    try:
        division = Division.of(visit.sandbox, seat, is_paused=not visit.game.is_live)
    except IllegalAction as illegal:
        reason = "That line rests on a rival's move that has not been made."
        raise Refusal(f"{reason} {illegal.message}") from illegal
    if division.now or division.planned:
        return division
    if division.unplannable:
        raise Refusal("Climbers and Resupply cubes cannot be planned. I will ask you for them.")
    raise Refusal("Your line has no move of yours for this turn. Try one, and then play the line.")
