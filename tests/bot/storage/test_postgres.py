import asyncio
import socket
import sys
from dataclasses import replace

import pytest
from sqlalchemy import make_url

from bot.storage.database import has_committed
from bot.storage.errors import StorageError
from tests.bot.storage.helpers import ANN, BO, make_a_move, on_the_server, revision, started

DROP_CONNECTIONS = """
SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
WHERE datname = current_database() AND application_name = 'everest'
"""


async def test_one_locked_game_holds_up_no_other(postgres, table):
    elsewhere = [replace(person, channel_id=7) for person in (ANN, BO)]
    await started(table)
    await started(table, *elsewhere)

    async with table.open(ANN):
        await asyncio.wait_for(make_a_move(table, elsewhere[0]), 30)


async def test_connections_lost_while_idle_are_replaced_unnoticed(postgres, table):
    await started(table)
    await on_the_server(postgres, DROP_CONNECTIONS)

    await make_a_move(table)


async def test_a_connection_lost_during_a_change_saves_nothing(postgres, table):
    async def rename():
        async with table.open(ANN) as game:
            game.seats[1].name = "Changed"
            await on_the_server(postgres, DROP_CONNECTIONS)

    await started(table)
    has_committed.set(False)

    with pytest.raises(StorageError):
        await rename()

    assert not has_committed.get()
    async with table.look(ANN) as game:
        assert game.names == ["Ann", "Bo"]


async def test_a_commit_with_no_answer_is_not_said_to_have_changed_nothing(postgres, table):
    async def commit_to_nobody():
        async with table.database.writing(queue=1):
            await on_the_server(postgres, DROP_CONNECTIONS)

    with pytest.raises(StorageError):
        await commit_to_nobody()

    assert has_committed.get()


async def test_play_resumes_once_the_server_takes_connections_again(postgres, table):
    url = make_url(postgres)
    server = url.set(database="postgres").render_as_string(hide_password=False)
    await started(table)
    await on_the_server(postgres, DROP_CONNECTIONS)
    await on_the_server(server, f"ALTER DATABASE {url.database} ALLOW_CONNECTIONS false")

    with pytest.raises(StorageError, match="not currently accepting"):
        await make_a_move(table)

    await on_the_server(server, f"ALTER DATABASE {url.database} ALLOW_CONNECTIONS true")
    await make_a_move(table)
    assert await revision(table) == 1


async def test_postgresqls_own_url_options_work(postgres, command, monkeypatch):
    url = make_url(postgres).update_query_dict({"sslmode": "disable"})
    monkeypatch.setenv("EVEREST_DATABASE", url.render_as_string(hide_password=False))

    assert "The database is empty" in (await command("check")).out


@pytest.mark.parametrize("arguments", [["check"], ["backup", "copy.db"], ["erase", 1]])
def test_a_server_that_is_down_gets_one_line_without_the_password(everest, monkeypatch, arguments):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        port = deaf.getsockname()[1]
        monkeypatch.setenv("EVEREST_DATABASE", f"postgres://me:hunter2@127.0.0.1:{port}/games")
        run = everest(*arguments)

    assert run.status == 1
    assert "connecting to PostgreSQL failed" in run.err
    assert run.err.count("\n") == 1
    assert "hunter2" not in run.out + run.err


def test_a_missing_driver_is_named(everest, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "asyncpg", None)
    monkeypatch.setenv("EVEREST_DATABASE", f"postgresql:///games?host={tmp_path}")

    assert "with its `postgres` extra" in everest("check").err
