"""What follows from any change to a game, whoever made it, before it is committed."""

from bot.storage.models import Decider, Pause, Status
from bot.table.autopilot import follow_plans
from bot.table.game import Game
from bot.table.motions import carry_agreed_motions
from bot.table.timekeeping import deadline_time, reminder_time
from engine.actions import CallOff


async def keep_up(game: Game) -> None:
    if game.row.status is Status.RUNNING:
        await follow_plans(game)
        _end_if_nobody_is_left(game)
        carry_agreed_motions(game)
        _pause_if_unattended(game)
    await _note_who_is_due(game)
    game.session.add_all(game.story.posts())


def _end_if_nobody_is_left(game: Game) -> None:
    is_exhibition = game.row.creator_id is None
    if game.is_live and not game.people_playing and not is_exhibition:
        game.story.say("Only computers are left.")
        game.act(None, CallOff(), Decider.TABLE)


def _pause_if_unattended(game: Game) -> None:
    row = game.row
    if game.is_live and row.deadline_seconds and game.state.turn > row.attended_turn + 1:
        row.pause = Pause.UNATTENDED
        game.story.say("⏸️ A whole turn went by on deadlines alone, so I have paused the game.")


async def _note_who_is_due(game: Game) -> None:
    row = game.row
    seat = game.seats[game.state.seat] if game.is_live else None
    row.computer_due = seat is not None and seat.computer is not None
    row.due_user_id = seat.user_id if seat else None
    row.deadline_at = row.wake_at = None
    if row.due_user_id is not None:
        person = await game.person(row.due_user_id)
        row.deadline_at = deadline_time(row, person)
        times = (row.deadline_at, reminder_time(row, person, not_before=game.now))
        row.wake_at = min(filter(None, times), default=None)
