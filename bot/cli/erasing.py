"""The host's command for erasing a person or a server."""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TypeVar

import typer

from bot.chat.identity import person
from bot.cli.console import output
from bot.cli.keeping import failing_as
from bot.settings import load_settings
from bot.storage.address import database_url
from bot.storage.database import Database
from bot.storage.errors import StorageError
from bot.storage.schema import latest_version, version_at
from bot.table.requests.people import erasing
from bot.table.table import Table
from engine.text import counted, listed

T = TypeVar("T")

_UNTOUCHED = "Nothing was erased"
_UNFINISHED = "The erasure is unfinished, so run it again"
_DONE = "The database holds no trace of that id. Earlier backups are not changed."


def erase_person(user_id: int, names: list[str], yes: bool, config: Path | None) -> None:
    traces = _run(config, _UNTOUCHED, lambda table: erasing.traces_of(table, person(user_id)))
    found = None
    if any(traces):
        known_as = f", known as {listed(traces.names)}," if traces.names else ""
        found = (
            f"User {user_id}{known_as} is in {counted(len(traces.games), 'game')}, "
            f"and has reminder settings on {counted(traces.servers, 'server')}."
        )
        found += " They have joined a league or a queue." if traces.entries else ""
    _confirm(user_id, found, "Erase them?", yes)
    _erase(config, lambda table: erasing.erase(table, person(user_id), names))


def erase_server(guild_id: int, yes: bool, config: Path | None) -> None:
    games, members, leagues, queueing = _run(
        config, _UNTOUCHED, lambda table: erasing.server_contents(table, guild_id)
    )
    found = None
    if games or members or leagues or queueing:
        held = [counted(len(games), "game"), *[counted(leagues, "league")] * bool(leagues)]
        held += [f"{queueing} in its queue"] * bool(queueing)
        found = (
            f"Server {guild_id} has {', '.join(held)}, "
            f"and the reminder settings of {counted(members, 'member')}."
        )
    _confirm(guild_id, found, "Erase all of that?", yes)
    _erase(config, lambda table: erasing.erase_server(table, guild_id))


def _confirm(id_: int, found: str | None, question: str, yes: bool) -> None:
    output.print(found or f"Nothing is stored under the id {id_}.")
    if found and not yes:
        typer.confirm(f"{question} It cannot be undone.", abort=True, err=True)


def _erase(config: Path | None, work: Callable[[Table], Awaitable[None]]) -> None:
    for step in (work, erasing.wipe_deleted_bytes):
        _run(config, _UNFINISHED, step)
    output.print(_DONE)


def _run(config: Path | None, failure: str, work: Callable[[Table], Awaitable[T]]) -> T:
    settings = load_settings(config)

    async def at_the_table() -> T:
        # Opening it would migrate it, perhaps under a running bot, and leave them in a new backup.
        if await version_at(database_url(settings.database)) != latest_version():
            raise StorageError("the database is not up to date, so start this release's bot first")
        async with Database(settings.database) as database:
            return await work(Table(database, settings))

    with failing_as(failure):
        return asyncio.run(at_the_table())
