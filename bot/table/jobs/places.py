"""Games whose channel is deleted, or whose server removes the bot. They are paused and kept."""

from collections.abc import Collection
from contextlib import suppress

from bot.storage.kinds import Pause
from bot.table.messages.people import Channel
from bot.table.messages.refusals import DamagedGame
from bot.table.model import finding, unopened
from bot.table.table import Table


async def lose_channel(table: Table, channel: Channel) -> None:
    async with table.database.writing() as session:
        await unopened.lose_channel(session, channel)


async def lose_server(table: Table, server: int) -> None:
    async with table.database.writing() as session:
        await unopened.lose_server(session, server)


async def servers_in_play(table: Table, front: str) -> set[int]:
    async with table.database.reading() as session:
        return await finding.servers_in_play(session, front)


async def regain_server(table: Table, server: int, channel_ids: Collection[int]) -> None:
    """Catch up with what happened there unseen: the bot's return, and channels being deleted."""
    async with table.database.reading() as session:
        games = await finding.holding_channels(session, server)
    for game in games:
        if game.pause is Pause.CHANNEL_GONE:
            continue
        if game.top_channel_id is not None and game.top_channel_id not in channel_ids:
            await lose_channel(table, game.channel)
        elif game.pause not in (None, Pause.MODERATOR):
            await _go_on(table, game.id)


async def _go_on(table: Table, game_id: int) -> None:
    """Saving a game that stays paused sets its reminders again."""
    with suppress(DamagedGame):
        async with table.open(game_id) as game:
            if game.pauses.reason is Pause.SERVER_GONE:
                game.journal.say("▶️ I am back in this server, so the game goes on.")
                game.resume()
            await table.save(game)
