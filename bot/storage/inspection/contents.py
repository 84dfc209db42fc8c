"""Whether what is stored is whole."""

from sqlalchemy import Connection, column, exc, select, table

from bot.storage.errors import StorageError, reason
from bot.storage.models import Row
from bot.storage.packing import unpack
from bot.storage.schema import require_whole_references

_ROWS_AT_ONCE = 1000

_SNAPSHOTS = (
    ("board", "digest", "document", "board"),
    ("game", "id", "past", "game"),
    ("step", "game_id", "events", "game"),
    ("step", "game_id", "state", "game"),
)
"""The table, its key, the packed column, and what the key names. Every release has these."""


def require_whole_pages(connection: Connection) -> None:
    """Only for SQLite."""
    try:
        verdict = connection.exec_driver_sql("PRAGMA integrity_check(1)").scalar_one()
    except exc.OperationalError:
        raise  # It could not be looked at, which says nothing of its state.
    except exc.DatabaseError as error:
        verdict = reason(error.orig)
    if verdict != "ok":
        raise _damaged(verdict.splitlines()[-1])
    require_whole_references(connection)


def require_whole_snapshots(connection: Connection) -> None:
    """A database checks its own structure, but not the bytes of a value. These have checksums."""
    for name, key, packed, owner in _SNAPSHOTS:
        query = select(table(name, column(key), column(packed))).where(column(packed).is_not(None))
        with connection.execute(query.execution_options(yield_per=_ROWS_AT_ONCE)) as rows:
            for identity, data in rows:
                try:
                    unpack(data)
                except ValueError as error:
                    raise _damaged(f"{owner} {identity} cannot be read") from error


def require_every_column(connection: Connection) -> None:
    for each in Row.metadata.sorted_tables:
        connection.execute(each.select().limit(0))


def _damaged(detail: str) -> StorageError:
    return StorageError(f"it is damaged ({detail}), so restore a backup")
