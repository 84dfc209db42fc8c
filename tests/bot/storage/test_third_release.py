"""What releases since 0.3.0 store too: sign-ins, absence, seasons, erasures, boards, settings."""

import json
import re
import shutil
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest
from pydantic import SecretStr

from bot.delivery.recovery import take_up_set_backs
from bot.exports import read_record_at
from bot.features import pages
from bot.features.club import absence, queue
from bot.features.club.leagues import commands as leagues
from bot.features.club.wishes import BOARDS, Wishes
from bot.features.privacy.commands import repeat_erasures
from bot.fronts.discord.identity import channel, person
from bot.messages.people import Caller
from bot.settings import load_settings
from engine import shipped_board
from engine.boards.reading import read_board
from tests.bot.mail.office import Office
from tests.bot.storage.helpers import contents, make_a_move, names, texts_owed
from tests.bot.storage.releases import RELEASES, opened
from tests.fixtures.beyond_games import club_at
from tests.fixtures.files import facts_of

NEW_THREAD = 7


@pytest.fixture(params=RELEASES[2:], ids=lambda folder: folder.name)
def folder(request):
    return request.param


@pytest.fixture
async def release(folder, address, tmp_path):
    async with opened(folder, address, tmp_path) as release:
        yield release


def moderator_of(release, part):
    place = channel(release.index[part]["channel"])
    return Caller(person(1), "Mo", release.server, place, is_moderator=True, is_sure=True)


async def test_the_latest_release_has_rows_in_every_table_and_a_value_in_each_new_column(tmp_path):
    before, after = [
        await contents(shutil.copy(each / "everest.sqlite", tmp_path / each.name))
        for each in RELEASES[-2:]
    ]

    assert [name for name, rows in after.items() if not rows] == []
    for name, rows in after.items():
        earlier = {column for row in before.get(name, []) for column in row}
        added = {column for row in rows for column in row} - earlier
        assert {f"{name}.{each}" for each in added if not any(row[each] for row in rows)} == set()


def test_the_latest_release_has_every_version_of_an_export_and_of_a_board_file():
    latest = RELEASES[-1]
    games = [each for each in latest.glob("*.json") if each.stem != "index"]
    boards = [each.read_text(encoding="utf-8") for each in latest.glob("board-*.toml")]

    assert {json.loads(each.read_bytes())["version"] for each in games} == {1, 2, 3}
    assert {tomllib.loads(each)["version"] for each in boards} == {1, 2}


def test_each_board_file_is_the_board_that_its_game_was_played_on(folder):
    for name, facts in json.loads((folder / "index.json").read_bytes())["boards"].items():
        board = read_board((folder / name).read_bytes(), name)

        assert board == read_record_at(folder / f"{facts.pop('game')}.json").board
        assert facts_of(board) == facts


def test_every_setting_in_the_file_is_read(folder):
    def as_written(value):
        if isinstance(value, SecretStr):
            return value.get_secret_value()
        if isinstance(value, frozenset):
            return sorted(value)
        return str(value) if isinstance(value, Path) else value

    written = tomllib.loads((folder / "settings.toml").read_text(encoding="utf-8"))
    settings = load_settings(folder / "settings.toml")

    assert {key: as_written(getattr(settings, key)) for key in written} == written


async def test_a_page_its_link_and_its_browser_still_work(release):
    table, facts = release.table, release.index["sign_in"]
    game = await pages.game_at(table, facts["address"])

    assert await pages.people_in(table, facts["token"]) == [person(facts["person"])]
    assert await pages.name_on_link(table, game, facts["secret"]) == "Ann"


@pytest.mark.long
async def test_a_private_link_that_was_owed_is_mailed_and_works(release):
    table = release.table
    table.settings = table.settings.model_copy(update={"web_url": "https://club.test"})
    office = Office(table)
    await office.jobs.resume()
    await office.finish()
    await office.jobs.stop()

    (mail,) = office.writer("Cy", "cy@staff.test").inbox
    address, secret = re.search(r"/(\w+)/?#(\S+)", mail.text).groups()
    assert await pages.name_on_link(table, await pages.game_at(table, address), secret) == "Cy"


async def test_an_absent_player_can_return_and_one_who_did_not_came_last(release):
    table, onlooker = release.table, release.moderator("absent")
    (ann,) = (await table.game(onlooker)).people_absent

    answer = await absence.take_seat_back(table, replace(onlooker, person=ann, name="Ann"))

    assert "Welcome back" in str(answer)
    assert (await table.game(release.moderator("forfeit"))).state.result.forfeits == (0,)


@pytest.mark.long
async def test_a_held_league_keeps_its_points_and_goes_on(release):
    moderator = moderator_of(release, "season")
    async with club_at(release.table, NEW_THREAD) as club:
        standings = str(await leagues.standings(club, moderator))
        await leagues.start(club, moderator)

    assert "#1 Bo: 5 points" in standings
    game = await release.table.game(replace(moderator, channel=channel(NEW_THREAD)))
    assert (game.title, game.board.name) == ("Spring: round 2, table 1", "Short Climb")
    assert len(game.seats) == 2
    assert "Di" not in names(game)


async def test_somebody_who_waits_for_the_second_board_gets_it(release):
    newcomer = moderator_of(release, "queue")
    async with club_at(release.table, NEW_THREAD) as club:
        await queue.join(club, newcomer, Wishes(boards=frozenset(BOARDS)))

    game = await release.table.game(replace(newcomer, channel=channel(NEW_THREAD)))
    assert (game.board, len(game.seats)) == (shipped_board("ridges"), 2)


@pytest.mark.long
async def test_a_game_that_was_set_back_is_told_so_and_plays_on(release, address):
    await take_up_set_backs(release.table)

    assert sum("restored" in text for text in await texts_owed(address)) == 1
    await make_a_move(release.table, moderator_of(release, "set_back"))


@pytest.mark.long
async def test_the_list_of_erasures_repeats_the_one_that_the_database_lacks(release):
    table, onlooker = release.table, moderator_of(release, "erased")
    shutil.copy(release.folder / "erased.txt", table.erasures.file)
    assert len((await table.game(onlooker)).seats.people) == 2

    assert await repeat_erasures(table) == 1
    assert len((await table.game(onlooker)).seats.people) == 1
