"""What follows from any change to a game, whoever made it: plans, endings, pauses and alarms."""

import asyncio
from typing import NamedTuple

from bot.storage.kinds import Decider, Pause, Status
from bot.table.messages.proposals import EndGame
from bot.table.model.game import Game
from bot.table.model.orders import Builds, Moves, Order, choices_of, rest_of
from bot.table.model.plans import Plan, Plans, Slot
from bot.table.model.steps import act, attempt, keep
from bot.table.model.timeline import Outcome
from engine import Danger, IllegalAction, Rule, danger
from engine.actions import CallOff

_RISKS = {
    Danger.CERTAIN: "It would have put you out of the game.",
    Danger.LIKELY: "It would have put you out of the game, unless you then earned more income.",
}


class Sequel(NamedTuple):
    """What a request set off, beyond what it did itself."""

    has_moved_on: bool
    has_ended: bool


async def play_on(game: Game) -> Sequel:
    revision, was_running = game.timeline.revision, game.status is Status.RUNNING
    if game.status_when_opened is Status.LOBBY:
        await _keep_or_discard_lobby(game)
    if game.position:
        plans = await game.plans()
        if was_running:
            await _follow_plans(game, plans)
            _end_if_nobody_is_left(game)
            _carry_agreed_proposals(game)
            _pause_if_unattended(game)
        plans.drop([slot for slot in plans if game.state.result or slot.turn < game.state.turn])
        await plans.save()
    await _set_alarm(game)
    return Sequel(game.timeline.revision != revision, was_running and game.status is Status.OVER)


async def _keep_or_discard_lobby(game: Game) -> None:
    if game.status is Status.LOBBY:
        game.pass_on_lobby()
    if game.status is Status.LOBBY:
        game.lobby.keep()
    else:
        await game.lobby.discard()


async def _follow_plans(game: Game, plans: Plans) -> None:
    """A planned move is told like any other, so that nobody else learns of the plan."""
    while (person := game.due_person) and not (state := game.state).drawn:
        slot = Slot(person, state.turn, state.phase)
        plan = plans.get(slot)
        if plan is None or plan.is_on_hold or plan.problem:
            return
        try:
            if isinstance(plan.order, Builds | Moves):
                # It searches, and with the game locked it must not queue for the shared workers.
                outcome = await asyncio.to_thread(_first_playable, game, plan.order)
            else:
                outcome = _first_playable(game, plan.order)
        except IllegalAction as illegal:
            plans[slot] = plan._replace(problem=illegal.message)
            game.journal.prompt()
            return
        if rest := rest_of(plan.order, state, outcome.state if outcome else state):
            plans[slot] = Plan(rest)
        else:
            del plans[slot]
        if outcome:
            keep(game, outcome, Decider.PLAN, person)


def _first_playable(game: Game, order: Order) -> Outcome | None:
    """None if the order is to do nothing. Raises `IllegalAction`, with every choice's problem."""
    state, problems = game.state, []
    for choice in choices_of(order, state):
        try:
            if (move := choice()) is None:
                return None
            outcome = attempt(game, state.seat, move)
        except IllegalAction as illegal:
            problems.append(illegal.message)
            continue
        if not (risk := danger(state, outcome.state, outcome.events)):
            return outcome
        problems.append(_RISKS[risk])
    if len(problems) > 1:
        problems = [f"Choice {number}: {why}" for number, why in enumerate(problems, start=1)]
    raise IllegalAction(" ".join(problems), Rule.TURN)


def _end_if_nobody_is_left(game: Game) -> None:
    is_being_put_right = game.pauses.reason is Pause.UNDONE
    needs_nobody = game.state.result or game.seats.is_exhibition or is_being_put_right
    if not (game.people_playing or needs_nobody):
        game.journal.say("Only computers are left.")
        act(game, None, CallOff(), Decider.TABLE)


def _carry_agreed_proposals(game: Game) -> None:
    for proposal in game.proposals:
        if game.state.result or game.yet_to_agree(proposal):
            continue
        game.proposals.withdraw(proposal)
        game.journal.say("Everyone agrees.")
        if isinstance(proposal, EndGame):
            act(game, None, CallOff(), Decider.TABLE)
        else:
            game.change_settings(proposal)


def _pause_if_unattended(game: Game) -> None:
    if game.is_live and game.clock.allowed and game.pauses.is_unattended(game.state.turn):
        game.stall()
        game.journal.say("⏸️ A whole turn went by on deadlines alone, so I have paused the game.")


async def _set_alarm(game: Game) -> None:
    clock, seat = game.clock, game.due
    if seat and seat.person:
        wishes = await game.preferences(seat.person)
        deadline = clock.deadline_for(seat, wishes)
        alerts = clock.warning_for(wishes, deadline), clock.reminder_for(wishes)
        clock.set_alarm(seat, deadline, alerts)
    elif game.status is Status.LOBBY and not game.pauses.reason:
        clock.set_alarm(None, others=[game.lobby.wake_at])
    else:
        people = game.people_playing if game.is_stalled else []
        reminders = [clock.pause_reminder_for(await game.preferences(each)) for each in people]
        clock.set_alarm(seat, others=reminders)
