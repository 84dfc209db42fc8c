"""Taking and restoring backups. A backup is a SQLite file, whichever kind the database is."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import URL

from bot.storage import sqlite
from bot.storage.address import file_url, require_folder, shown, sqlite_file
from bot.storage.copying import copy_database
from bot.storage.errors import StorageError
from bot.storage.flushing import flush_file, flush_folder
from bot.storage.schema import version_at


async def back_up(url: URL, target: Path) -> None:
    """The database may be in use. The backup takes its name only once it is complete."""
    with _draft_of(target) as draft:
        await _write_backup(url, draft)
        _require_vacant(target)
        draft.rename(target)


async def restore(backup: Path, file: Path) -> Path | None:
    """Put a backup in a SQLite file's place. Returns where the old file went, if there was one."""
    file = await asyncio.to_thread(file.resolve)
    require_folder(file)
    with _draft_of(free_name(file, "restoring")) as draft:
        await _write_backup(file_url(backup), draft)
        kept = _set_aside(file)
        draft.rename(file)
    return kept


def free_name(file: Path, occasion: str) -> Path:
    """A name beside a file, such as everest.replaced-20270104-120000.db."""
    stem = f"{file.stem}.{occasion}-{datetime.now(UTC):%Y%m%d-%H%M%S}"
    names = (file.with_name(f"{stem}-{n}.db" if n else f"{stem}.db") for n in count())
    return next(name for name in names if not name.exists())


async def _write_backup(url: URL, draft: Path) -> None:
    if await version_at(url) is None:
        raise StorageError(f"{shown(url)} is empty")
    if file := sqlite_file(url):
        await asyncio.to_thread(sqlite.snapshot, file, draft)
    else:
        await copy_database(url, file_url(draft))
    await asyncio.to_thread(flush_file, draft)


@contextmanager
def _draft_of(target: Path) -> Iterator[Path]:
    require_folder(target)
    _require_vacant(target)
    with TemporaryDirectory(dir=target.parent, prefix=f".{target.name}.") as folder:
        draft = Path(folder) / target.name
        draft.touch(mode=0o600)
        yield draft
    flush_folder(target.parent)


def _require_vacant(target: Path) -> None:
    for file in (target, *sqlite.companions(target)):
        if file.exists():
            raise StorageError(f"{file} already exists, so choose another name")


def _set_aside(file: Path) -> Path | None:
    """With its log, which holds its latest moves and would corrupt any other database."""
    kept = free_name(file, "replaced")
    for old, new in zip(
        (file, *sqlite.companions(file)), (kept, *sqlite.companions(kept)), strict=True
    ):
        if old.exists():
            old.rename(new)
    return kept if kept.exists() else None
