"""The work that goes on between commands: posts, alarms and the computers' turns."""

import logging

from sqlmodel import col, select

from bot.storage.errors import StorageError
from bot.storage.models import GameRow, PostRow
from bot.table.background.alarms import Alarms
from bot.table.background.computers import Computers
from bot.table.background.errands import Errands
from bot.table.background.outbox import Courier, Outbox
from bot.table.table import Table, Unreadable

log = logging.getLogger(__name__)


class Staff:
    def __init__(self, table: Table, courier: Courier) -> None:
        self._table = table
        self.deliveries = Errands(Outbox(table, courier).deliver, passing=(StorageError,))
        self._computers = Errands(Computers(table).take_turns, passing=(StorageError,))
        self._alarms = Alarms(table)
        table.after_commit.append(self._follow_up)

    async def resume(self) -> None:
        """Take up whatever was in hand when the process last stopped."""
        async with self._table.database.reading() as session:
            channels = list(await session.exec(select(PostRow.channel_id).distinct()))
            games = list(await session.exec(select(GameRow.id).where(col(GameRow.computer_due))))
        for channel_id in channels:
            self.deliveries.start(channel_id)
        for game_id in games:
            self._computers.start(game_id)

    async def ring_alarms(self) -> None:
        """Send the reminders and enforce the deadlines that have come due."""
        due = select(GameRow.id).where(col(GameRow.wake_at) <= self._table.clock())
        async with self._table.database.reading() as session:
            games = list(await session.exec(due))
        for game_id in games:
            try:
                await self._alarms.ring(game_id)
            except Unreadable:
                continue
            except Exception:
                log.exception("Game %d: its alarm failed", game_id)

    async def finish(self) -> None:
        """Wait until every game is waiting for a person, and every post is out."""
        while self._computers.busy or self.deliveries.busy:
            await self._computers.finish()
            await self.deliveries.finish()

    async def stop(self) -> None:
        self._table.after_commit.remove(self._follow_up)
        await self._computers.cancel()
        await self.deliveries.cancel()

    def _follow_up(self, game: GameRow) -> None:
        self.deliveries.start(game.channel_id)
        if game.computer_due:
            self._computers.start(game.id)
