"""Erasing a person, whose games are left to the others, or a whole server.

Both go a game at a time, so the bot may be running, and one that is cut short can be run again.
"""

import asyncio
from collections.abc import Collection

from bot.storage import sqlite
from bot.storage.kinds import Status
from bot.table.messages.people import Person, tidy_name
from bot.table.messages.refusals import DamagedGame
from bot.table.model import erasure
from bot.table.model.creating import NEW_GAMES
from bot.table.model.game import Game
from bot.table.model.news import News
from bot.table.table import Table
from engine.computer import Level


async def traces_of(table: Table, person: Person) -> erasure.Traces:
    async with table.database.reading() as session:
        return await erasure.traces_of(session, person)


async def erase(table: Table, person: Person, other_names: Collection[str] = ()) -> None:
    """A post from an older release may name a person who has no seat: hence `other_names`."""
    for game_id in (await traces_of(table, person)).games:
        await _erase_from_game(table, game_id, person)
    async with table.database.writing() as session:
        await erasure.delete_rest_of_person(session, person)
        await erasure.redact_posts(session, person, list(map(tidy_name, other_names)))


async def server_contents(table: Table, server: int) -> erasure.Contents:
    async with table.database.reading() as session:
        return await erasure.server_contents(session, server)


async def erase_server(table: Table, server: int) -> None:
    async with table.database.writing() as session:
        await erasure.stop_leagues(session, server)
    for game_id in (await server_contents(table, server)).games:
        async with table.database.writing() as session:
            await erasure.delete_game(session, game_id)
    async with table.database.writing(queue=NEW_GAMES) as session:
        await erasure.delete_rest_of_server(session, server)


async def wipe_deleted_bytes(table: Table) -> None:
    """It writes a SQLite file afresh and holds up every game meanwhile, so only a host may ask."""
    if table.database.file:
        await asyncio.to_thread(sqlite.wipe_free_space, table.database.file)


async def _erase_from_game(table: Table, game_id: int, person: Person) -> None:
    try:
        async with table.open(game_id) as game:
            if game.status is Status.LOBBY and game.seats.creator == person:
                game.journal.report(News.LOBBY_INHERITED)
            await erasure.scrub(game.session, game_id, person, seat_too=False)
            if (number := game.seats.number_of(person)) is not None:
                await _vacate(game, number)
            await table.save(game)
    except DamagedGame:
        async with table.database.writing() as session:
            await erasure.scrub(session, game_id, person, seat_too=True)


async def _vacate(game: Game, number: int) -> None:
    leaver = f"The {game.seats[number].colour} player"
    if game.status is Status.LOBBY:
        game.journal.say(f"{leaver} leaves.")
        await game.unseat(number)
        return
    # Even in a game that is over, or a seat that is out: an undo could bring either back.
    game.seats.give_to_computer(number, Level.NORMAL)
    if game.status is Status.RUNNING and not game.state.players[number].out:
        game.journal.say(f"{leaver} has left. ", game.who(number), ", a computer, takes the seat.")
        if number == game.state.due:
            game.ask_afresh()
