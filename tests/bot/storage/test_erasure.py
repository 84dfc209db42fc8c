from dataclasses import replace
from pathlib import Path

import pytest
from sqlmodel import select

from bot.storage.models import PostRow, Status
from bot.table.erasure import erase
from bot.table.requests import agreeing, availability, ending, lobby, log, notes, pausing, seating
from bot.table.requests import planning as plans
from bot.table.requests.seating import Newcomer
from engine import shipped_board
from tests.bot.storage.helpers import ANN, BO, contents, due, execute, make_a_move, started

ZED = replace(ANN, user_id=2**62 + 987654321, name="Zed_Quux")
CY = replace(ANN, user_id=ANN.user_id + 5, name="Cy")
MO = replace(ANN, user_id=99, name="Mo", is_moderator=True)
TRACES = (str(ZED.user_id), "Quux", "my secret scheme", "Kathmandu")


def in_channel(number, *people):
    return [replace(person, channel_id=number) for person in people]


async def traces_in(address):
    everything = repr(await contents(address))
    return [trace for trace in TRACES if trace in everything]


@pytest.fixture
async def busy(table):
    """Zed has made a game, moved, planned, proposed, written a note and is due. No post is sent."""
    await started(table, ZED, ANN, BO)
    for _ in range(3):
        await make_a_move(table)
    while (await due(table)).user_id != ZED.user_id:
        await make_a_move(table)
    await notes.notes(table, ZED, "my secret scheme")
    await notes.notes(table, ANN, "Ann's own note")
    await plans.plan(table, ZED, moves="engine")
    await plans.plan(table, ANN, moves="pass")
    await availability.remind(table, ZED, quiet="22:00-07:00", zone="Asia/Kathmandu")
    await agreeing.settings(table, ANN, hints=True)
    await agreeing.end(table, ZED)


@pytest.mark.usefixtures("busy")
async def test_erasing_leaves_no_trace_and_takes_nothing_from_the_others(table, address, command):
    assert await traces_in(address) == list(TRACES)
    before = await contents(address)

    run = await command("erase", ZED.user_id, typed="y\n")

    after = await contents(address)
    assert "known as Zed_Quux, is in 1 game" in run.out
    assert await traces_in(address) == []
    assert [note["text"] for note in after["note"]] == ["Ann's own note"]
    assert [plan["user_id"] for plan in after["plan"]] == [ANN.user_id]
    assert list(after["game"][0]["motions"].values()) == [[ANN.user_id]]
    assert {post["nonce"] for post in before["post"]} < {post["nonce"] for post in after["post"]}
    async with table.look(ANN) as game:
        assert game.names == ["Yak", "Ann", "Bo"]
        assert (game.is_live, game.row.computer_due, game.row.creator_id) == (
            True,
            True,
            ANN.user_id,
        )
    assert "Yak" in (await log.log(table, ANN)).text


@pytest.mark.usefixtures("file", "busy")
async def test_no_byte_of_them_stays_in_a_file_that_is_in_use(table, tmp_path):
    def traces_on_disk():
        data = b"".join(each.read_bytes() for each in tmp_path.glob("everest.db*"))
        return [
            each for each in (*map(str.encode, TRACES), ZED.user_id.to_bytes(8)) if each in data
        ]

    assert len(traces_on_disk()) == len(TRACES) + 1

    await erase(table, ZED.user_id)

    assert traces_on_disk() == []


async def test_nothing_is_erased_without_a_yes(table, address, command):
    await lobby.new(table, ZED)
    before = await contents(address)

    for typed in ("n\n", ""):
        assert (await command("erase", ZED.user_id, typed=typed)).status == 1
    assert "Nothing is stored" in (await command("erase", str(ZED.user_id)[:-1])).out

    assert await contents(address) == before


async def test_a_lobby_passes_to_the_next_person_or_is_called_off(table, address):
    (alone,) = in_channel(7, ZED)
    await lobby.new(table, ZED)
    await lobby.join(table, ANN)
    await lobby.join(table, BO)
    await lobby.new(table, alone)

    await erase(table, ZED.user_id)

    assert await traces_in(address) == []
    await lobby.start(table, ANN)
    await lobby.new(table, *in_channel(7, BO))


async def test_computers_do_not_play_on_alone(table):
    await lobby.new(table, ZED)
    await lobby.add_computer(table, ZED)
    await lobby.start(table, ZED)

    await erase(table, ZED.user_id)

    async with table.look(ANN) as game:
        assert game.row.status is Status.OVER
        assert game.row.creator_id is not None


async def test_old_games_are_scrubbed_without_a_word_in_their_channels(table, address):
    await started(table, ZED, ANN)
    await ending.end_by_moderator(table, MO)
    await lobby.new(table, ZED)
    await agreeing.end(table, ZED)
    await execute(address, "DELETE FROM post")

    await erase(table, ZED.user_id)

    assert await traces_in(address) == []
    assert not any(post["text"] for post in (await contents(address))["post"])


async def test_a_damaged_game_is_scrubbed_too(table, address):
    await started(table, ZED, ANN)
    await notes.notes(table, ZED, "my secret scheme")
    await execute(address, "UPDATE step SET state = draws")

    await erase(table, ZED.user_id)

    assert await traces_in(address) == []


async def test_someone_with_no_seat_is_found_by_mention_and_by_name(table, address, command):
    await started(table, ANN, BO)
    await seating.replace(table, MO, "Bo", Newcomer(ZED.user_id, ZED.name), None)
    await seating.replace(table, MO, ZED.name, Newcomer(CY.user_id, CY.name), None)
    await pausing.pause(table, replace(ZED, is_moderator=True))

    await command("erase", ZED.user_id, "--yes", "--name", ZED.name)

    assert await traces_in(address) == []


async def test_erasing_creates_no_database(file, command):
    run = await command("erase", ZED.user_id, "--yes")

    assert run.err == f"Nothing was erased: {file} does not exist.\n"
    assert not Path(file).exists()


async def test_a_name_shared_with_another_player_is_redacted_with_its_colour(table):
    await lobby.new(table, replace(ANN, name=ZED.name))
    await lobby.join(table, ZED)

    await erase(table, ZED.user_id)

    async with table.database.reading() as session:
        assert "Someone joins." in list(await session.exec(select(PostRow.text)))


async def test_a_whole_server_is_erased_only_after_a_yes_and_no_other_is_touched(
    table, address, command
):
    await started(table, ANN, BO)
    before = await contents(address)
    zed, cy = (replace(each, guild_id=77, channel_id=78) for each in (ZED, CY))
    await lobby.new(table, zed, board=shipped_board("short"))
    await lobby.join(table, cy)
    await lobby.start(table, zed)
    await notes.notes(table, zed, "my secret scheme")
    await plans.plan(table, zed, bid_limit=3)
    await availability.remind(table, zed, zone="Kathmandu")

    refused = await command("erase", "--server", 77, typed="n\n")
    assert "has 1 game, and the reminder settings of 1 member" in refused.out
    assert (await command("erase", zed.user_id, "--server", 77, "--yes")).status == 2
    assert await traces_in(address) == list(TRACES)

    assert (await command("erase", "--server", 77, typed="y\n")).status == 0
    assert await contents(address) == before
