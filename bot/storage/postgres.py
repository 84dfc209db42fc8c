"""What is particular to PostgreSQL.

A pooler such as PgBouncer may give each transaction to another session, so nothing here outlives
a transaction: no setting, lock or prepared statement.
"""

from importlib import import_module
from typing import Any

from sqlalchemy import URL, Connection, Dialect, event, func, select
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from bot.storage.access import LOCK_PATIENCE_SECONDS, Access
from bot.storage.errors import StorageError, reason
from bot.storage.libpq import connect_arguments

_SECONDS_TO_ANSWER = 30
_OVERHAUL_LOCK = int.from_bytes(b"everest")

_SERVING_LIMITS = {
    "lock_timeout": f"{LOCK_PATIENCE_SECONDS}s",
    # A machine that loses power would otherwise keep its games locked for hours.
    "idle_in_transaction_session_timeout": "60s",
}

_UNNAMED_STATEMENTS = {
    "statement_cache_size": 0,
    "prepared_statement_cache_size": 0,
    "prepared_statement_name_func": lambda: "",
}

READING = {"isolation_level": "REPEATABLE READ", "postgresql_readonly": True}
"""One snapshot, so that a game's row, seats and position all belong to the same moment."""


def engine_for(url: URL, access: Access) -> AsyncEngine:
    try:
        import_module("asyncpg")
    except ImportError as error:
        raise StorageError(
            "PostgreSQL needs the asyncpg package. Install Everest with its `postgres` extra"
        ) from error
    engine = create_async_engine(
        "postgresql+asyncpg://",
        # A writer that has waited for a lock must then see what it was waiting for.
        isolation_level="READ COMMITTED",
        execution_options=READING if access is Access.INSPECT else {},
        pool_size=10,
        max_overflow=0,
        pool_pre_ping=True,
        hide_parameters=True,
    )
    limits = select(*(func.set_config(*limit, True) for limit in _SERVING_LIMITS.items()))

    @event.listens_for(engine.sync_engine, "do_connect")
    def connect(dialect: Dialect, *_: object) -> Any:
        patience = _SECONDS_TO_ANSWER if access is Access.SERVE else None
        try:
            return dialect.connect(
                **connect_arguments(url), **_UNNAMED_STATEMENTS, command_timeout=patience
            )
        except (OSError, ValueError, OverflowError, dialect.loaded_dbapi.Error) as error:
            raise StorageError(f"connecting to PostgreSQL failed: {reason(error)}") from error

    @event.listens_for(engine.sync_engine, "begin")
    def begin(connection: Connection) -> None:
        if access is Access.SERVE:
            connection.execute(limits)
        elif access is Access.OVERHAUL:
            connection.execute(select(func.pg_advisory_xact_lock(_OVERHAUL_LOCK)))

    return engine
