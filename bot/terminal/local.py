"""A table in a file of its own, with one channel and no network."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

from bot.settings import Settings
from bot.storage.address import database_url
from bot.storage.claim import claimed
from bot.storage.database import Database
from bot.table.jobs.jobs import Jobs
from bot.table.jobs.transport import Transport, WithoutPins
from bot.table.messages.people import Caller, Channel, Person
from bot.table.messages.refusals import Refusal
from bot.table.requests.games.hot_seat import is_shared_with_another_front
from bot.table.table import Table

FRONT = "terminal"
HOST = Caller(Person(FRONT, "0"), "Host", server=0, channel=Channel(FRONT, 0), is_moderator=True)


class LocalTransport(WithoutPins):
    """A subclass needs only `send`."""

    front = FRONT

    def serves(self, server: int) -> bool:
        return True


@asynccontextmanager
async def local_table(file: Path, transport: Transport) -> AsyncIterator[tuple[Table, Jobs]]:
    async with AsyncExitStack() as stack:
        stack.enter_context(claimed(database_url(str(file))))
        database = await stack.enter_async_context(Database(str(file)))
        table = Table(database, Settings.model_construct())
        if await is_shared_with_another_front(table, HOST):
            raise Refusal(f"{file} holds the Discord bot's games. Save somewhere else.")
        table.cooldowns.enabled = False
        jobs = Jobs(table, transport)
        stack.push_async_callback(jobs.stop)
        yield table, jobs
