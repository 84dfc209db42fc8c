"""The host's commands for keeping, moving and erasing data."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import typer

from bot.cli.console import errors, output
from bot.settings import Settings, SettingsError, load_settings
from bot.storage import backups
from bot.storage.address import database_url, file_url, shown, sqlite_file
from bot.storage.claim import claimed
from bot.storage.copying import copy_database
from bot.storage.database import Database
from bot.storage.errors import StorageError
from bot.storage.schema import latest_version, version_at
from bot.table import erasure
from bot.table.table import Table
from engine.base.refusals import counted, listed


def backup(file: Path, config: Path | None) -> None:
    url = database_url(load_settings(config).database)
    with _failing_as("No backup was made"):
        asyncio.run(backups.back_up(url, file))
    output.print(f"Backed up {shown(url)} to {file}.")


def restore(file: Path, config: Path | None) -> None:
    url, kept = database_url(load_settings(config).database), None
    with _failing_as("Nothing was restored"), claimed(url):
        if in_use := sqlite_file(url):
            kept = asyncio.run(backups.restore(file, in_use))
        else:
            asyncio.run(copy_database(file_url(file), url))
    output.print(f"Restored {shown(url)} from {file}.")
    if kept:
        output.print(f"The database that it replaces is now {kept}.")


def copy(target: str, config: Path | None) -> None:
    source = database_url(load_settings(config).database)
    try:
        url = database_url(target)
    except ValueError as error:
        raise SettingsError(f"Nothing was copied: {error}.") from error
    with _failing_as("Nothing was copied"), claimed(source):
        rows = asyncio.run(copy_database(source, url))
    output.print(
        f"Copied {counted(rows['game'], 'game')} and {counted(rows['step'], 'step')} "
        f"to {shown(url)}. To use it, change the `database` setting."
    )


def erase(user_id: int, names: list[str], yes: bool, config: Path | None) -> None:
    settings = load_settings(config)
    with _failing_as("Nothing was erased"):
        traces = asyncio.run(_traces_of(settings, user_id))
    if traces.games or traces.servers:
        known_as = f", known as {listed(traces.names)}," if traces.names else ""
        output.print(
            f"User {user_id}{known_as} is in {counted(len(traces.games), 'game')}, "
            f"and has reminder settings on {counted(traces.servers, 'server')}."
        )
        if not yes:
            typer.confirm("Erase them? It cannot be undone.", abort=True, err=True)
    else:
        output.print(f"Nothing is stored under the id {user_id}.")
    with _failing_as("The erasure is unfinished, so run it again"):
        asyncio.run(_erase(settings, user_id, names))
    output.print("The database holds no trace of that id. Earlier backups are not changed.")


async def _traces_of(settings: Settings, user_id: int) -> erasure.Traces:
    # Opening it would migrate it, perhaps under a running bot, and leave them in a new backup.
    if await version_at(database_url(settings.database)) != latest_version():
        raise StorageError("the database is not up to date, so start this release's bot first")
    async with Database(settings.database) as database:
        return await erasure.traces_of(Table(database, settings), user_id)


async def _erase(settings: Settings, user_id: int, names: list[str]) -> None:
    async with Database(settings.database) as database:
        await erasure.erase(Table(database, settings), user_id, names)


@contextmanager
def _failing_as(outcome: str) -> Iterator[None]:
    try:
        yield
    except StorageError as error:
        errors.print(f"{outcome}: {error}.")
        raise typer.Exit(1) from error
