"""A table with no Discord: its channel is a folder and, for `play`, the terminal."""

import re
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import UTC, datetime
from pathlib import Path

from sqlmodel import select

from bot.settings import Settings
from bot.storage.address import database_url
from bot.storage.claim import claimed
from bot.storage.database import Database
from bot.storage.models import GameRow
from bot.table.background.outbox import Blocked, Courier
from bot.table.background.staff import Staff
from bot.table.messages import Caller, Message, Refusal
from bot.table.table import Table
from bot.table.wording.text import bold

HOST = Caller(guild_id=0, channel_id=0, user_id=0, name="Host", is_moderator=True)


class LocalCourier:
    """Nothing local can be taken back or sent aside, so a subclass needs only `send`."""

    async def send_directly(self, user_id: int, message: Message, nonce: str) -> None:
        raise Blocked("there are no direct messages here")

    async def retract(self, channel_id: int, message_id: int) -> None:
        pass


@asynccontextmanager
async def local_table(file: Path, courier: Courier) -> AsyncIterator[tuple[Table, Staff]]:
    async with AsyncExitStack() as stack:
        stack.enter_context(claimed(database_url(str(file))))
        database = await stack.enter_async_context(Database(str(file)))
        await _require_no_servers(database)
        table = Table(database, Settings.model_construct())
        table.cooldowns.enabled = False
        staff = Staff(table, courier)
        try:
            yield table, staff
        finally:
            await staff.stop()


async def _require_no_servers(database: Database) -> None:
    """Their posts would be shown here, and never reach their channels."""
    in_a_server = select(GameRow.id).where(GameRow.guild_id != HOST.guild_id).limit(1)
    async with database.reading() as session:
        if (await session.exec(in_a_server)).first():
            raise Refusal(f"{database.file} holds the Discord bot's games. Save somewhere else.")


def without_discord_markup(text: str, names: Mapping[int, str]) -> str:
    """Ordinary Markdown, with mentions, timestamps and small print spelled out."""

    def date(found: re.Match[str]) -> str:
        return f"{datetime.fromtimestamp(int(found[1]), UTC).astimezone():%d %b %H:%M}"

    text = re.sub(r"(?<!\\)<@(\d+)>", lambda found: bold(names[int(found[1])]), text)
    text = re.sub(r"(?<!\\)<t:(\d+):\w>", date, text)
    text = re.sub(r"(?m)^((?:-|\d\.) .*\n)(?!(?:-|\d\.) )", r"\1\n", text)
    return re.sub(r"(?m)^-# (.*)", r"*\1*", text).replace("\n", "  \n")
