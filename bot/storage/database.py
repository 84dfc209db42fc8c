"""Connections and transactions."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from contextvars import ContextVar
from typing import Any, Self

from sqlalchemy import Connection, event
from sqlalchemy.exc import DBAPIError, IntegrityError
from sqlalchemy.ext.asyncio import create_async_engine
from sqlmodel.ext.asyncio.session import AsyncSession

from bot.storage.address import database_url, sqlite_file
from bot.storage.errors import Conflict, StorageError
from bot.storage.schema import upgrade

_LOCK_PATIENCE_SECONDS = 2

has_committed = ContextVar("has_committed", default=False)
"""Whether the current task has saved anything, so that an error can say so truthfully."""


class Database:
    """Use it with `async with`, which creates or migrates the tables first."""

    def __init__(self, address: str) -> None:
        self.url = database_url(address)
        self.file = sqlite_file(self.url)
        # Statements hold dice secrets and private notes, which must stay out of error messages.
        self.engine = create_async_engine(self.url, hide_parameters=True)
        self._writer = self.engine.execution_options(writing=True)
        # SQLite has one writer at a time. Queueing here is fair, and spares it from polling.
        self._turn_to_write = asyncio.Lock()
        event.listen(self.engine.sync_engine, "connect", _configure_sqlite)
        event.listen(self.engine.sync_engine, "begin", _begin_sqlite)

    async def __aenter__(self) -> Self:
        try:
            async with _explained(), self._writer.begin() as connection:
                await connection.run_sync(upgrade)
        except StorageError:
            await self.engine.dispose()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.engine.dispose()

    @asynccontextmanager
    async def reading(self) -> AsyncIterator[AsyncSession]:
        async with _explained(), AsyncSession(self.engine, autoflush=False) as session:
            yield session

    @asynccontextmanager
    async def writing(self) -> AsyncIterator[AsyncSession]:
        """Commits on the way out, or changes nothing. Never wait for Discord inside it."""
        async with (
            self._turn_to_write,
            _explained(),
            AsyncSession(self._writer, expire_on_commit=False) as session,
            session.begin(),
        ):
            yield session
        has_committed.set(True)


@asynccontextmanager
async def _explained() -> AsyncIterator[None]:
    try:
        yield
    except IntegrityError as error:
        raise Conflict(str(error.orig)) from error
    except DBAPIError as error:
        raise StorageError(str(error.orig)) from error


def _configure_sqlite(connection: Any, _record: object) -> None:
    connection.isolation_level = None  # The driver's own BEGIN comes too late to protect reads.
    cursor = connection.cursor()
    cursor.execute(f"PRAGMA busy_timeout = {_LOCK_PATIENCE_SECONDS * 1000}")
    for pragma in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON"):
        cursor.execute(f"PRAGMA {pragma}")
    cursor.close()


def _begin_sqlite(connection: Connection) -> None:
    writing = connection.get_execution_options().get("writing")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writing else "BEGIN")
