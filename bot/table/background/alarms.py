"""Reminders and deadlines."""

from datetime import timedelta

from sqlmodel import col, select, update

from bot.storage.models import Decider, GameRow, Pause, PostKind, PostRow
from bot.table.game import Game
from bot.table.table import DamagedGame, Table
from bot.table.timekeeping import deadline_time, reminder_time
from engine.standing_orders import cautious_move

GRACE_AFTER_DOWNTIME = timedelta(hours=1)
"""Nobody could move while the bot was down, so no deadline falls as soon as it is back."""


class Alarms:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._reachable_since = table.clock()

    def note_downtime(self) -> None:
        """Players may have been unable to move until now."""
        self._reachable_since = self._table.clock()

    async def ring(self, game_id: int) -> None:
        try:
            async with self._table.open(game_id) as game:
                if game.is_live and game.row.due_user_id is not None:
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
        deadline = deadline_time(row, person)
        reminder = reminder_time(row, person, not_before=game.now)
        if deadline and deadline <= game.now:
            if deadline > self._reachable_since:
                await _enforce_deadline(game)
                return
            allowed = timedelta(seconds=row.deadline_seconds)
            row.waiting_since = game.now + GRACE_AFTER_DOWNTIME - allowed
            game.story.prompt()
        if reminder and reminder <= game.now:
            row.reminded_at, row.reminders_sent = game.now, row.reminders_sent + 1
            game.story.remind(directly=person.direct)


async def _enforce_deadline(game: Game) -> None:
    owed = select(PostRow.id).filter_by(channel_id=game.row.channel_id, kind=PostKind.PROMPT)
    if (await game.session.exec(owed.limit(1))).first():
        game.row.pause = Pause.UNATTENDED
        game.story.say("⏸️ A deadline came while I could not post here, so I have paused the game.")
    else:
        game.act(game.state.seat, cautious_move(game.state), Decider.DEADLINE)
