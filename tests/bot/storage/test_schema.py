from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext

from bot.storage.database import Database
from bot.storage.models import Row


async def test_the_migrations_build_exactly_the_tables_that_the_models_describe(address):
    def drift(connection):
        return compare_metadata(MigrationContext.configure(connection), Row.metadata)

    async with Database(address) as database, database.engine.connect() as connection:
        assert await connection.run_sync(drift) == []
