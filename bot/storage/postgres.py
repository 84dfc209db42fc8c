"""What is particular to PostgreSQL."""

from functools import partial
from importlib import import_module
from typing import Any

from sqlalchemy import URL, Connection, event, func, select
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from bot.storage.access import LOCK_PATIENCE_SECONDS, Access
from bot.storage.errors import StorageError, reason

_SECONDS_TO_CONNECT = 10
_SECONDS_TO_ANSWER = 30
_OVERHAUL_LOCK = int.from_bytes(b"everest")

_SERVING_LIMITS = {
    "lock_timeout": f"{LOCK_PATIENCE_SECONDS}s",
    # A machine that loses power would otherwise keep its games locked for hours.
    "idle_in_transaction_session_timeout": "60s",
}

READING = {"isolation_level": "REPEATABLE READ", "postgresql_readonly": True}
"""One snapshot, so that a game's row, seats and position all belong to the same moment."""


def engine_for(url: URL, access: Access) -> AsyncEngine:
    try:
        asyncpg = import_module("asyncpg")
    except ImportError as error:
        raise StorageError(
            "PostgreSQL needs the asyncpg package. Install Everest with its `postgres` extra"
        ) from error
    engine = create_async_engine(
        "postgresql+asyncpg://",
        async_creator=partial(_connect, asyncpg, url, access),
        # A writer that has waited for a lock must then see what it was waiting for.
        isolation_level="READ COMMITTED",
        execution_options=READING if access is Access.INSPECT else {},
        pool_size=10,
        max_overflow=0,
        pool_pre_ping=True,
        hide_parameters=True,
    )
    if access is Access.OVERHAUL:
        event.listen(engine.sync_engine, "begin", _wait_for_other_overhauls)
    return engine


async def _connect(asyncpg: Any, url: URL, access: Access) -> Any:
    """asyncpg is given the URL whole, as it knows PostgreSQL's own options, such as sslmode."""
    serving = access is Access.SERVE
    try:
        return await asyncpg.connect(
            url.render_as_string(hide_password=False),
            timeout=_SECONDS_TO_CONNECT,
            command_timeout=_SECONDS_TO_ANSWER if serving else None,
            server_settings={"application_name": "everest", **(_SERVING_LIMITS if serving else {})},
        )
    except (OSError, ValueError, OverflowError, asyncpg.PostgresError) as error:
        raise StorageError(f"connecting to PostgreSQL failed: {reason(error)}") from error


def _wait_for_other_overhauls(connection: Connection) -> None:
    connection.execute(select(func.pg_advisory_xact_lock(_OVERHAUL_LOCK)))
