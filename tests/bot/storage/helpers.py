from datetime import datetime

import asyncpg
from sqlalchemy import MetaData

from bot.storage.access import Access
from bot.storage.address import database_url
from bot.storage.connecting import transaction
from bot.table.messages import Caller
from bot.table.requests import lobby
from bot.table.requests.play import play
from engine import notate
from engine.computer import cautious_move

ANN = Caller(1, 2**62, 2**62 + 1001, "Ann")
BO = Caller(1, 2**62, 2**62 + 1002, "Bo")


async def started(table, *people):
    """Returns who is due."""
    first, *others = people or (ANN, BO)
    await lobby.new(table, first)
    for person in others:
        await lobby.join(table, person)
    await lobby.start(table, first, secret="test")
    return await due(table, first)


async def due(table, onlooker=ANN):
    async with table.look(onlooker) as game:
        seat = game.seats[game.state.seat]
    return Caller(onlooker.guild_id, onlooker.channel_id, seat.user_id, seat.name, is_sure=True)


async def make_a_move(table, onlooker=ANN):
    async with table.look(onlooker) as game:
        move = notate(cautious_move(game.state))
    answer = await play(table, await due(table, onlooker), move)
    assert answer.text.startswith("✓")


async def revision(table, onlooker=ANN):
    async with table.look(onlooker) as game:
        return game.row.revision


async def contents(address):
    """Every row of every table, the same from either kind of database."""

    def plain(value):
        return value.replace(tzinfo=None) if isinstance(value, datetime) else value

    def read(connection):
        metadata = MetaData()
        metadata.reflect(connection)
        return {
            name: [
                {column: plain(value) for column, value in row._asdict().items()}
                for row in connection.execute(table.select().order_by(*table.primary_key))
            ]
            for name, table in metadata.tables.items()
        }

    async with transaction(database_url(str(address)), Access.INSPECT) as connection:
        return await connection.run_sync(read)


async def execute(address, *statements):
    async with transaction(database_url(str(address)), Access.OVERHAUL) as connection:
        for statement in statements:
            await connection.exec_driver_sql(statement)


async def on_the_server(url, statement):
    connection = await asyncpg.connect(url)
    try:
        await connection.execute(statement)
    finally:
        await connection.close()
