"""Bringing a database's tables up to this release."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

from bot.storage.errors import StorageError


def alembic_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    migrations = Path(__file__).parent / "migrations"
    config.set_main_option("script_location", str(migrations).replace("%", "%%"))
    return config


def is_current(connection: Connection) -> bool:
    """Raises `StorageError` for a database that a newer release has migrated."""
    scripts = ScriptDirectory.from_config(alembic_config(connection))
    version = MigrationContext.configure(connection).get_current_revision()
    if version and version not in {script.revision for script in scripts.walk_revisions()}:
        raise StorageError("it was written by a newer release of Everest, so upgrade Everest")
    return version == scripts.get_current_head()


def upgrade(connection: Connection) -> None:
    if not is_current(connection):
        command.upgrade(alembic_config(connection), "head")
