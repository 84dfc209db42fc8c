"""What follows from any change to a game, whoever made it, before it is committed."""

from bot.storage.models import Decider, Pause, Status
from bot.table.alerts import with_alerts
from bot.table.autopilot import follow_plans, plans_in
from bot.table.game import Game
from bot.table.motions import carry_agreed_motions, settings_of
from bot.table.timekeeping import deadline_time, pause_reminder_time, reminder_time, warning_time
from engine.actions import CallOff


def prompt_facts(game: Game) -> object:
    """What a prompt shows or depends on, beyond the position."""
    row = game.row
    seats = [(seat.user_id, seat.colour) for seat in game.seats]
    lobby = (seats, settings_of(game)) if game.position is None else None
    return row.status, row.revision, row.pause, row.deadline_at, bool(row.motions), lobby


async def keep_up(game: Game, facts_before: object = None) -> None:
    if game.row.status is Status.RUNNING:
        await follow_plans(game)
        _end_if_nobody_is_left(game)
        carry_agreed_motions(game)
        _pause_if_unattended(game)
    if game.row.status is Status.OVER:
        for plan in await plans_in(game):
            await game.session.delete(plan)
    await _note_who_is_due(game)
    if prompt_facts(game) != facts_before and not game.story.new_prompt:
        game.story.prompt(ping=False)
        assert game.story.new_prompt
        game.story.new_prompt.mentions = await _still_marked(game)
    game.session.add_all(await with_alerts(game))


async def _still_marked(game: Game) -> list[int]:
    """Replacing a prompt deletes its ping's unread mark, which the new one quietly restores."""
    due = game.row.due_user_id
    if due is None or due == game.caller_id or game.row.asked_at is None:
        return []
    person = await game.person(due)
    return [due] if not person.direct and (person.away_until or game.now) <= game.now else []


def _end_if_nobody_is_left(game: Game) -> None:
    is_exhibition = game.row.creator_id is None
    is_being_put_right = game.row.pause is Pause.UNDONE
    if not (game.state.result or game.people_playing or is_exhibition or is_being_put_right):
        game.story.say("Only computers are left.")
        game.act(None, CallOff(), Decider.TABLE)


def _pause_if_unattended(game: Game) -> None:
    row = game.row
    if game.is_live and row.deadline_seconds and game.state.turn > row.attended_turn + 1:
        game.stall()
        game.story.say("⏸️ A whole turn went by on deadlines alone, so I have paused the game.")


async def _note_who_is_due(game: Game) -> None:
    row = game.row
    seat = game.seats[game.state.seat] if game.is_live else None
    row.computer_due = seat is not None and seat.computer is not None
    row.due_user_id = seat.user_id if seat else None
    row.deadline_at = None
    times = []
    if seat and seat.user_id is not None:
        person = await game.person(seat.user_id)
        row.deadline_at = deadline = deadline_time(row, seat, person)
        times = [
            deadline,
            warning_time(row, person, deadline),
            reminder_time(row, person, game.now),
        ]
    elif game.is_stalled:
        people = [await game.person(user) for user in game.people_playing]
        times = [pause_reminder_time(row, person, game.now) for person in people]
    row.wake_at = min(filter(None, times), default=None)
