import asyncio
from dataclasses import replace

import pytest

from bot.settings import Settings
from bot.storage.database import Database
from bot.table.messages import Caller, Message, Refusal
from bot.table.requests import lobby
from bot.table.requests.play import play
from bot.table.table import Table

ANN, BO = Caller(1, 2**62, 2**62 + 1, "Ann"), Caller(1, 2**62, 2**62 + 2, "Bo")


@pytest.fixture
async def tables(address):
    """Two tables with a connection pool each, as two processes would have."""
    async with Database(address) as one, Database(address) as other:
        yield [Table(database, Settings()) for database in (one, other)]


async def started(table):
    await lobby.new(table, ANN)
    await lobby.join(table, BO)
    await lobby.start(table, ANN)
    async with table.look(ANN) as game:
        return (ANN, BO)[game.state.due], game.stamp


async def test_of_many_moves_at_once_only_one_acts_on_the_position(tables):
    due, _ = await started(tables[0])

    attempts = (play(table, due, "shares 1") for table in tables * 10)
    answers = await asyncio.gather(*attempts, return_exceptions=True)

    assert sum(isinstance(answer, Message) for answer in answers) == 1
    assert sum(isinstance(answer, Refusal) for answer in answers) == 19
    async with tables[1].look(ANN) as game:
        assert sorted(player.shares for player in game.state.players) == [2, 3]


async def test_of_many_joins_at_once_only_three_get_seats(tables):
    await lobby.new(tables[0], ANN)

    joins = (lobby.join(tables[n % 2], replace(BO, user_id=n + 1)) for n in range(12))
    await asyncio.gather(*joins, return_exceptions=True)

    async with tables[0].look(ANN) as game:
        assert len({seat.colour for seat in game.seats}) == len(game.seats) == 4


async def test_of_many_new_games_at_once_only_one_gets_the_channel(tables):
    attempts = (lobby.new(table, ANN) for table in tables * 4)
    answers = await asyncio.gather(*attempts, return_exceptions=True)

    assert sum(isinstance(answer, Message) for answer in answers) == 1


async def test_a_failure_part_way_through_saves_nothing(tables):
    await started(tables[0])

    async def fail_after_changes():
        async with tables[0].open(ANN) as game:
            game.seats[1].name = "Changed"
            await game.session.flush()
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        await fail_after_changes()

    async with tables[1].look(ANN) as game:
        assert game.names == ["Ann", "Bo"]
