"""Which release a database's tables are from, and changing them to another's."""

from functools import cache
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import URL, Connection, inspect

from bot.storage.access import Access
from bot.storage.connecting import transaction
from bot.storage.errors import StorageError

MIGRATIONS = Path(__file__).parent / "migrations"


def alembic_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config


def latest_version() -> str:
    return _versions(MIGRATIONS)[0]


def version_of(connection: Connection) -> str | None:
    """None if it is empty. Raises `StorageError` for a database that is not ours to touch."""
    version = MigrationContext.configure(connection).get_current_revision()
    tables = set(inspect(connection).get_table_names()) - {"alembic_version"}
    if tables and not (version and "game" in tables):
        raise StorageError("it holds another program's tables, and Everest needs one of its own")
    if version and version not in _versions(MIGRATIONS):
        raise StorageError("it was written by a newer release of Everest, so upgrade Everest")
    return version


async def version_at(url: URL) -> str | None:
    async with transaction(url, Access.INSPECT) as connection:
        return await connection.run_sync(version_of)


def migrate(connection: Connection, version: str) -> None:
    command.upgrade(alembic_config(connection), version)


def require_whole_references(connection: Connection) -> None:
    """For the end of an overhaul, during which SQLite does not enforce foreign keys."""
    is_sqlite = connection.dialect.name == "sqlite"
    if is_sqlite and (orphan := connection.exec_driver_sql("PRAGMA foreign_key_check").first()):
        raise StorageError(f"a {orphan.table} row names a {orphan.parent} that is not there")


@cache
def _versions(folder: Path) -> list[str]:
    """The newest first."""
    return [script.revision for script in ScriptDirectory(folder).walk_revisions()]
