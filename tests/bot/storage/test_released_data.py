"""Every release's saved games, in tests/fixtures, must open and play on in every later one."""

import asyncio
import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from bot.cli.local import LocalCourier
from bot.record.reading import read_record
from bot.record.verifying import verify
from bot.settings import Settings
from bot.storage.address import database_url, file_url
from bot.storage.copying import copy_database
from bot.storage.database import Database
from bot.storage.models import Decider
from bot.table.background.staff import Staff
from bot.table.history import events_of
from bot.table.messages import Caller, Upload
from bot.table.requests import availability, exports, lobby, log, notes, pausing, questions, rewind
from bot.table.requests.seating import Newcomer
from bot.table.story import Moment
from bot.table.table import Table
from engine import Phase
from engine.computer import cautious_move
from tests.bot.storage.helpers import contents, make_a_move

RELEASES = sorted(
    (each.parent for each in Path(__file__).parents[2].glob("fixtures/*/index.json")),
    key=lambda folder: [int(part) for part in folder.name.split(".")],
)


class Release:
    def __init__(self, folder, table):
        self.folder, self.table = folder, table
        index = json.loads((folder / "index.json").read_bytes())
        self.server, self.games = index["server"], index["games"]

    def moderator(self, name):
        return Caller(self.server, self.games[name]["channel"], 1, "Mo", is_moderator=True)

    @property
    def started(self):
        return [name for name, facts in self.games.items() if "turn" in facts]


class Inbox(LocalCourier):
    def __init__(self):
        self.messages = {}

    async def send(self, channel_id, message, nonce):
        self.messages[nonce] = message


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
async def release(request, address, tmp_path):
    saved = shutil.copy(request.param / "everest.sqlite", tmp_path / "everest.db")
    if address != str(saved):
        await copy_database(file_url(saved), database_url(address))
    async with Database(address) as database:
        table = Table(database, Settings())
        table.cooldowns.enabled = False
        yield Release(request.param, table)


def position_of(game):
    state = game.state
    cash = [player.cash for player in state.players]
    return {"turn": state.turn, "phase": state.phase, "due": state.due, "cash": cash}


async def play_into_the_next_turn(table, onlooker):
    await make_a_move(table, onlooker)
    async with table.open(onlooker) as game:
        turn = game.state.turn
        while game.state.turn == turn and not game.state.result:
            game.act(game.state.seat, cautious_move(game.state), Decider.PLAYER)


def test_the_fixtures_cover_every_phase_in_which_a_game_can_wait():
    games = json.loads((RELEASES[-1] / "index.json").read_bytes())["games"]

    assert {facts.get("phase") for facts in games.values()} == {None, *Phase} - {Phase.CLOSE}


async def test_every_game_opens_whole_and_shows_its_log_and_picture(release):
    for name in release.started:
        caller = release.moderator(name)
        async with release.table.look(caller) as game:
            found = {"channel": caller.channel_id, "status": game.row.status, "names": game.names}
            assert found | position_of(game) == release.games[name]
            for step in await game.history.steps(range(game.row.revision + 1)):
                assert await game.history.state_at(Moment(step.revision))
                game.narrator.lines(events_of(step))

        assert "`#0`" in (await log.log(release.table, caller, page=1)).text
        picture = (await questions.board(release.table, caller)).attachment
        assert picture.data.startswith(b"\x89PNG")


async def test_every_game_plays_on(release):
    table, over = release.table, release.moderator("over")
    await lobby.start(table, release.moderator("lobby"))
    await pausing.resume(table, release.moderator("paused"))
    async with table.look(over) as game:
        before_the_end = (await game.history.line())[-2]
    await rewind.undo(table, over, before_the_end)

    for name in release.started:
        await play_into_the_next_turn(table, release.moderator(name))


async def test_plans_notes_and_wishes_are_still_there(release):
    table, onlooker = release.table, release.moderator("plans")
    async with table.look(onlooker) as game:
        ann = replace(onlooker, user_id=game.seats[0].user_id, name="Ann")

    assert "north side" in (await notes.notes(table, ann)).text
    assert "from 22:00 to 07:00" in (await availability.remind(table, ann)).text
    for _ in range(3):
        await make_a_move(table, onlooker)
    async with table.look(onlooker) as game:
        steps = await game.history.steps(await game.history.line())
    assert (1, "pass", Decider.PLAN) in {(s.seat, s.action, s.decider) for s in steps}


async def test_owed_posts_go_out(release, address):
    owed, inbox = (await contents(address))["post"], Inbox()
    staff = Staff(release.table, inbox)

    await staff.resume()
    await staff.finish()

    stories = [post for post in owed if post["kind"] == "STORY"]
    assert any(post["shot"] for post in stories)
    for post in stories:
        message = inbox.messages[post["nonce"]]
        assert (message.text, bool(message.attachment)) == (post["text"], bool(post["shot"]))


async def test_every_export_verifies_and_those_unfinished_play_on(release):
    for number, name in enumerate(release.started, start=1):
        data = (release.folder / f"{name}.json").read_bytes()
        assert verify(read_record(data)).checked
        if name == "over":
            continue
        caller = replace(release.moderator(name), channel_id=number)
        people = [Newcomer(*each) for each in enumerate(release.games[name]["names"], start=1)]
        upload = Upload("game.json", len(data), lambda data=data: asyncio.sleep(0, data))

        await exports.import_game(release.table, caller, upload, people)

        async with release.table.look(caller) as game:
            assert position_of(game).items() <= release.games[name].items()
        await make_a_move(release.table, caller)
