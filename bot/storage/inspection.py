"""Looking at a database without changing it."""

from sqlalchemy import URL
from sqlmodel import func, select

from bot.storage.access import Access
from bot.storage.address import require_folder, sqlite_file
from bot.storage.connecting import is_missing, transaction
from bot.storage.models import GameRow, Status
from bot.storage.schema import latest_version, version_of


async def describe_database(url: URL) -> str:
    if (file := sqlite_file(url)) and is_missing(url):
        require_folder(file)
        return f"There is no database yet: `everest run` will create {file}."
    async with transaction(url, Access.INSPECT) as connection:
        version = await connection.run_sync(version_of)
        if version is None:
            return "The database is empty: `everest run` will set it up."
        if version != latest_version():
            return "The database is an older release's: `everest run` will back it up and migrate."
        by_status = select(GameRow.status, func.count()).group_by(GameRow.status)
        games = dict((await connection.execute(by_status)).all())
    running, over = games.get(Status.RUNNING, 0), games.get(Status.OVER, 0)
    return f"The database is up to date. Games running: {running}. Games over: {over}."
