"""Bringing a database up to this release, with a backup first."""

import logging
from pathlib import Path

from sqlalchemy import URL

from bot.storage.access import Access
from bot.storage.address import sqlite_file
from bot.storage.backups import back_up, free_name
from bot.storage.connecting import is_missing, transaction
from bot.storage.errors import StorageError
from bot.storage.schema import (
    latest_version,
    migrate,
    require_whole_references,
    version_at,
    version_of,
)

log = logging.getLogger(__name__)


async def bring_up_to_date(url: URL) -> None:
    latest = latest_version()
    if not is_missing(url) and await version_at(url) == latest:
        return
    async with transaction(url, Access.OVERHAUL) as connection:
        version = await connection.run_sync(version_of)  # Another process may have been first.
        if version == latest:
            return
        backup = await _backup_before(latest, url) if version else None
        try:
            await connection.run_sync(migrate, latest)
            await connection.run_sync(require_whole_references)
        except Exception:
            # The migration is rolled back, and a bot that kept restarting would fill the disk.
            if backup:
                backup.unlink()
            raise
    if backup:
        log.warning("Migrated the database to version %s. Its backup is %s", latest, backup)


async def _backup_before(version: str, url: URL) -> Path:
    backup = free_name(sqlite_file(url) or Path("everest.db"), f"before-{version}")
    try:
        await back_up(url, backup)
    except (StorageError, OSError) as error:
        raise StorageError(f"it needs migrating, but the backup failed: {error}") from error
    return backup
