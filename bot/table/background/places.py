"""Games whose channel is deleted, or whose server removes the bot. They are paused and kept."""

from collections.abc import Collection
from contextlib import suppress

from sqlalchemy import ColumnElement
from sqlmodel import col, delete, or_, select, update

from bot.storage.models import GameRow, Pause, PostRow
from bot.table.messages import DamagedGame
from bot.table.table import UNFINISHED, Table

_ASLEEP = {"wake_at": None, "computer_due": False}


async def lose_channel(table: Table, channel_id: int) -> None:
    """With its threads, which the bot is not told of one by one."""
    there = or_(GameRow.channel_id == channel_id, GameRow.top_channel_id == channel_id)
    unfinished = update(GameRow).where(there, col(GameRow.holds_channel).is_not(None))
    owed = delete(PostRow).where(col(PostRow.game_id).in_(select(GameRow.id).where(there)))
    async with table.database.writing() as session:
        await session.exec(unfinished.values(pause=Pause.CHANNEL_GONE, **_ASLEEP))
        await session.exec(owed)


async def lose_server(table: Table, guild_id: int) -> None:
    """Its posts are kept too, and a game that was already paused keeps its reason."""
    here = update(GameRow).where(col(GameRow.guild_id) == guild_id, UNFINISHED)
    async with table.database.writing() as session:
        await session.exec(here.values(_ASLEEP))
        await session.exec(here.where(col(GameRow.pause).is_(None)).values(pause=Pause.SERVER_GONE))


async def regain_server(table: Table, guild_id: int, channels: Collection[int]) -> None:
    """Catch up with what happened there unseen: the bot's return, and channels being deleted."""
    places = select(GameRow.id, GameRow.top_channel_id, GameRow.pause).where(
        GameRow.guild_id == guild_id, col(GameRow.holds_channel).is_not(None)
    )
    async with table.database.reading() as session:
        games = list(await session.exec(places))
    for game_id, top_channel_id, pause in games:
        if pause is Pause.CHANNEL_GONE:
            continue
        if top_channel_id is not None and top_channel_id not in channels:
            await lose_channel(table, top_channel_id)
        elif pause not in (None, Pause.MODERATOR):
            await _go_on(table, game_id)


async def servers_in_play(table: Table, ours: ColumnElement[bool]) -> set[int]:
    async with table.database.reading() as session:
        return set(await session.exec(select(GameRow.guild_id).where(ours, UNFINISHED).distinct()))


async def _go_on(table: Table, game_id: int) -> None:
    """Opening a game that stays paused sets its reminders again."""
    with suppress(DamagedGame):
        async with table.open(game_id) as game:
            if game.row.pause is Pause.SERVER_GONE:
                game.story.say("▶️ I am back in this server, so the game goes on.")
                game.unpause()
