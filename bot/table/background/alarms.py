"""Reminders, warnings and deadlines."""

from datetime import datetime, timedelta

from sqlmodel import col, select, update

from bot.storage.models import Decider, GameRow, PostKind, PostRow
from bot.table.game import Game
from bot.table.messages import DamagedGame
from bot.table.news import News
from bot.table.table import Table
from bot.table.timekeeping import deadline_time, pause_reminder_time, reminder_time, warning_time
from engine.computer import cautious_move

GRACE_AFTER_DOWNTIME = timedelta(hours=1)
"""Nobody could move while the bot was down, so no deadline falls as soon as it is back."""


class Alarms:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._last_down: dict[int | None, datetime] = {None: table.clock()}

    def note_downtime(self, where: int | None = None) -> None:
        """Players may have been unable to move until now: in a server or channel, or anywhere."""
        self._last_down[where] = self._table.clock()

    async def ring(self, game_id: int) -> None:
        try:
            async with self._table.open(game_id) as game:
                if game.is_stalled:
                    await _remind_of_pause(game)
                elif game.is_live and game.row.due_user_id is not None:
                    await self._attend_to(game, game.row.due_user_id)
        except DamagedGame:
            await self._silence(game_id)

    async def _silence(self, game_id: int) -> None:
        """Otherwise a damaged game would fill the log. If it is mended, a move sets it again."""
        its_row = update(GameRow).where(col(GameRow.id) == game_id)
        async with self._table.database.writing() as session:
            await session.exec(its_row.values(wake_at=None))

    async def _attend_to(self, game: Game, user_id: int) -> None:
        row, person = game.row, await game.person(user_id)
        deadline = deadline_time(row, game.seats[game.state.seat], person)
        if _has_come(game, deadline):
            scopes = (None, row.guild_id, row.channel_id)
            down = max(self._last_down.get(each, row.created_at) for each in scopes)
            if down <= row.waiting_since or down + GRACE_AFTER_DOWNTIME <= game.now:
                await _enforce_deadline(game)
                return
            game.charge_overtime()
            row.runs_out_at, row.reminded_at = down + GRACE_AFTER_DOWNTIME, game.now
            game.report(News.DEADLINE_PUT_OFF, user_id)
        elif _has_come(game, warning_time(row, person, deadline)):
            row.reminded_at = game.now
            game.report(News.DEADLINE_NEAR, user_id)
        elif _has_come(game, reminder_time(row, person, not_before=game.now)):
            row.reminded_at, row.reminders_sent = game.now, row.reminders_sent + 1
            game.report(News.REMINDER, user_id)
        else:
            return
        game.story.prompt()


def _has_come(game: Game, time: datetime | None) -> bool:
    return time is not None and time <= game.now


async def _remind_of_pause(game: Game) -> None:
    people = [await game.person(user) for user in game.people_playing]
    due = [p.user_id for p in people if _has_come(game, pause_reminder_time(game.row, p, game.now))]
    if due:
        game.row.reminded_at = game.now
        game.report(News.STILL_STALLED, *due)
        game.story.prompt()


async def _enforce_deadline(game: Game) -> None:
    owed = select(PostRow.id).filter_by(channel_id=game.row.channel_id, kind=PostKind.PROMPT)
    if (await game.session.exec(owed.limit(1))).first():
        game.stall()
        game.story.say("⏸️ A deadline came while I could not post here, so I have paused the game.")
    else:
        game.act(game.state.seat, cautious_move(game.state), Decider.DEADLINE)
