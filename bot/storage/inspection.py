"""Looking at a database without changing it."""

from sqlmodel import func, select

from bot.storage.database import Database
from bot.storage.errors import StorageError
from bot.storage.models import GameRow, Status
from bot.storage.schema import is_current


async def describe_database(address: str) -> str:
    database = Database(address)
    if database.file and not database.file.exists():
        if not database.file.parent.is_dir():
            raise StorageError(f"the folder {database.file.parent} does not exist")
        return f"There is no database yet: `everest run` will create {database.file}."
    try:
        async with database.reading() as session:
            if not await (await session.connection()).run_sync(is_current):
                return "The database needs setting up or migrating, which `everest run` will do."
            by_status = select(GameRow.status, func.count()).group_by(GameRow.status)
            games = dict((await session.exec(by_status)).all())
    finally:
        await database.engine.dispose()
    running, over = games.get(Status.RUNNING, 0), games.get(Status.OVER, 0)
    return f"The database is up to date. Games running: {running}. Games over: {over}."
