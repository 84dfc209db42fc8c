"""Keeping a second bot off a SQLite file, where the two would send every post twice."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import URL

from bot.storage.address import require_folder, sqlite_file
from bot.storage.errors import StorageError


@contextmanager
def claimed(url: URL) -> Iterator[None]:
    """The system frees the claim however the process ends. PostgreSQL is there to be shared."""
    if (file := sqlite_file(url)) is None:
        yield
        return
    require_folder(file)
    try:
        lock = FileLock(lock_file(file)).acquire(blocking=False)
    except Timeout:
        raise StorageError(f"another bot is already running on {file}. Stop it first") from None
    with lock:
        yield


def lock_file(database: Path) -> Path:
    return Path(f"{database.resolve()}.lock")
