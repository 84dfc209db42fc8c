"""The work that goes on between commands: posts, alarms and the computers' turns."""

import asyncio
import logging
from collections.abc import Collection
from contextlib import suppress

from sqlalchemy import ColumnElement, true
from sqlmodel import col, select

from bot.storage.errors import Conflict, StorageError
from bot.storage.models import GameRow, PostRow
from bot.table.background import places
from bot.table.background.alarms import Alarms
from bot.table.background.computers import Computers
from bot.table.background.errands import Errands
from bot.table.background.outbox import Blocked, Courier, Outbox
from bot.table.table import Table

log = logging.getLogger(__name__)

_FAILURES_THAT_MEAN_AN_OUTAGE = 3


class Staff:
    def __init__(self, table: Table, courier: Courier) -> None:
        self._table = table
        self._alarms = Alarms(table)
        self._outbox = Outbox(table, courier, on_recovery=self._alarms.note_downtime)
        self._deliveries = Errands(self._outbox.deliver, passing=(StorageError,))
        self._computers = Errands(Computers(table).take_turns, passing=(StorageError,))
        table.after_commit.append(self._follow_up)

    async def resume(self) -> None:
        """Take up work left when the process last stopped, or by another, such as an erasure."""
        owed = select(PostRow.channel_id).where(self._is_ours(PostRow.guild_id)).distinct()
        due = select(GameRow.id).where(col(GameRow.computer_due), self._is_ours(GameRow.guild_id))
        async with self._table.database.reading() as session:
            channels, games = list(await session.exec(owed)), list(await session.exec(due))
        for channel_id in set(channels).difference(self._outbox.blocked):
            self._deliveries.take_up(channel_id)
        for game_id in games:
            self._computers.take_up(game_id)

    async def ring_alarms(self, out_of_reach: Collection[int] = ()) -> None:
        """Send the reminders and enforce the deadlines that are due, except in those servers."""
        due = select(GameRow.id).where(col(GameRow.wake_at) <= self._table.clock())
        due = due.where(self._is_ours(GameRow.guild_id), col(GameRow.guild_id).not_in(out_of_reach))
        async with self._table.database.reading() as session:
            games = list(await session.exec(due))
        failures = 0
        for game_id in games:
            try:
                await self._alarms.ring(game_id)
            except Conflict:
                continue
            except StorageError:
                if (failures := failures + 1) >= min(len(games), _FAILURES_THAT_MEAN_AN_OUTAGE):
                    raise
            except Exception:
                log.exception("Game %d: its alarm failed", game_id)

    def note_downtime(self, guild_id: int | None = None) -> None:
        self._alarms.note_downtime(guild_id)

    async def forget_channel(self, channel_id: int) -> None:
        await places.lose_channel(self._table, channel_id)

    async def leave_server(self, guild_id: int) -> None:
        await places.lose_server(self._table, guild_id)

    async def leave_all_servers_but(self, present: Collection[int]) -> None:
        """The bot may have been removed from some while it was not running."""
        in_play = await places.servers_in_play(self._table, self._is_ours(GameRow.guild_id))
        for guild_id in in_play.difference(present):
            await self.leave_server(guild_id)

    async def enter_server(self, guild_id: int, channels: Collection[int]) -> None:
        await places.regain_server(self._table, guild_id, channels)

    def retry_channel(self, channel_id: int) -> None:
        """Somebody is there, and may have put right whatever blocked it."""
        if channel_id in self._outbox.blocked:
            self._deliveries.start(channel_id)

    async def blockage(self, channel_id: int) -> Blocked | None:
        """Wait until a channel's posts are out, or say what stopped them."""
        await self._deliveries.wait_for(channel_id)
        return self._outbox.blocked.get(channel_id)

    async def finish(self) -> None:
        """Wait until every game is waiting for a person, and every post is out."""
        while self._computers.busy or self._deliveries.busy:
            await self._computers.finish()
            await self._deliveries.finish()

    async def stop(self, patience: float = 0) -> None:
        """Give posts that many seconds to go out. What is left is taken up by `resume`."""
        self._table.after_commit.remove(self._follow_up)
        await self._computers.cancel()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._deliveries.finish(), patience)
        await self._deliveries.cancel()

    def _is_ours(self, guild_id: int) -> ColumnElement[bool]:
        """Whether a server is on one of this process's shards, by Discord's formula."""
        settings = self._table.settings
        if not settings.shards:
            return true()
        return (col(guild_id) // 2**22 % settings.shard_count).in_(settings.shards)

    def _follow_up(self, game: GameRow) -> None:
        self._deliveries.start(game.channel_id)
        if game.computer_due:
            self._computers.start(game.id)
