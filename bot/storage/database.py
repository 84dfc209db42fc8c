"""The transactions that games are played in."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass
from typing import Self

from sqlalchemy import func, select
from sqlmodel.ext.asyncio.session import AsyncSession

from bot.storage import postgres
from bot.storage.access import Access
from bot.storage.address import database_url, sqlite_file
from bot.storage.connecting import engine_for
from bot.storage.errors import explained
from bot.storage.upgrading import bring_up_to_date


@dataclass
class Receipt:
    """Whether a request may have saved anything, so that an error can say so truthfully."""

    may_be_saved: bool = False
    along_with: Callable[[AsyncSession], None] | None = None
    """Adds a front's own record of the request to the first transaction that it commits."""


class Database:
    """Use it with `async with`, which creates or migrates the tables first."""

    def __init__(self, address: str) -> None:
        self.url = database_url(address)
        self.file = sqlite_file(self.url)
        self.engine = engine_for(self.url, Access.SERVE)
        self._reader = self.engine.execution_options(**({} if self.file else postgres.READING))
        self._writer = self.engine.execution_options(writing=True)
        # SQLite has one writer at a time. Queueing here is fair, and spares it from polling.
        self._turn_to_write = asyncio.Lock() if self.file else nullcontext()

    async def __aenter__(self) -> Self:
        await bring_up_to_date(self.url)
        with explained():  # The first connection may change SQLite's journal, and must be alone.
            await (await self.engine.connect()).close()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.engine.dispose()

    @asynccontextmanager
    async def reading(self) -> AsyncIterator[AsyncSession]:
        """One moment of the database, however much is written meanwhile."""
        with explained():
            async with AsyncSession(self._reader, autoflush=False) as session:
                yield session

    @asynccontextmanager
    async def locking(self, queue: int | None = None) -> AsyncIterator[AsyncSession]:
        """A transaction that changes nothing unless it is committed. Never wait for a front in it.

        Lock a row before changing it. Where there may be no row yet, name a `queue`: the
        transactions that name the same one take turns.
        """
        with explained():
            async with (
                self._turn_to_write,
                AsyncSession(self._writer, expire_on_commit=False) as session,
            ):
                if queue is not None and not self.file:
                    await session.scalar(select(func.pg_advisory_xact_lock(queue)))
                yield session

    async def commit(self, session: AsyncSession, receipt: Receipt | None = None) -> None:
        receipt = receipt or Receipt()
        if receipt.along_with and not receipt.may_be_saved:
            receipt.along_with(session)
        if not self.file:
            await session.flush()
            receipt.may_be_saved = True  # The server may commit, and its answer be lost.
        await session.commit()
        receipt.may_be_saved = True

    @asynccontextmanager
    async def writing(
        self, queue: int | None = None, receipt: Receipt | None = None
    ) -> AsyncIterator[AsyncSession]:
        """As `locking`, but it commits on the way out."""
        async with self.locking(queue) as session:
            yield session
            await self.commit(session, receipt)
