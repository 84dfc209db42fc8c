"""Every release's saved games, in tests/fixtures, must open and play on in every later one."""

import asyncio
import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from bot.chat.identity import channel, person
from bot.chat.markup import markdown
from bot.record.reading import read_record
from bot.record.verifying import verify
from bot.settings import Settings
from bot.storage.address import database_url, file_url
from bot.storage.copying import copy_database
from bot.storage.database import Database
from bot.storage.kinds import Decider
from bot.table.messages.message import Upload
from bot.table.messages.people import Caller, Newcomer
from bot.table.model.history import Moment
from bot.table.model.steps import act
from bot.table.requests.games import exports, lobby, stopping
from bot.table.requests.moves import undoing
from bot.table.requests.people import availability, notes
from bot.table.requests.questions import past, position
from bot.table.table import Table
from bot.table.views.narration import Narrator
from engine import Phase
from engine.computer import cautious_move
from tests.bot.storage.helpers import contents, delivered, make_a_move, names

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
        return Caller(
            person(1), "Mo", self.server, channel(self.games[name]["channel"]), is_moderator=True
        )

    async def stored(self):
        """Its rows as they were released."""
        return await contents(shutil.copy(self.folder / "everest.sqlite", "released.db"))

    @property
    def started(self):
        return [name for name, facts in self.games.items() if "turn" in facts]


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
            act(game, game.state.seat, cautious_move(game.state), Decider.PLAYER)
        await table.save(game)


def test_the_fixtures_cover_every_phase_in_which_a_game_can_wait():
    games = json.loads((RELEASES[-1] / "index.json").read_bytes())["games"]

    assert {facts.get("phase") for facts in games.values()} == {None, *Phase} - {Phase.CLOSE}


async def test_every_game_opens_whole_and_shows_its_log_and_picture(release):
    for name in release.started:
        caller = release.moderator(name)
        async with release.table.look(caller) as game:
            found = {"channel": caller.channel.id, "status": game.status, "names": names(game)}
            assert found | position_of(game) == release.games[name]
            for step in await game.history.steps(range(game.timeline.revision + 1)):
                assert await game.history.state_at(Moment(step.revision))
                Narrator(game).lines(step.events)

        assert "`#0`" in markdown((await past.log(release.table, caller, page=1)).words)
        picture = (await position.board(release.table, caller)).attachment
        assert picture.data.startswith(b"\x89PNG")


async def test_every_game_plays_on(release):
    table, over = release.table, release.moderator("over")
    await lobby.start(table, release.moderator("lobby"))
    await stopping.resume_by_moderator(table, release.moderator("paused"))
    async with table.look(over) as game:
        before_the_end = (await game.history.line())[-2]
    await undoing.undo(table, over, before_the_end)

    for name in release.started:
        await play_into_the_next_turn(table, release.moderator(name))


async def test_plans_notes_and_wishes_are_still_there(release):
    table, onlooker = release.table, release.moderator("plans")
    async with table.look(onlooker) as game:
        ann = replace(onlooker, person=game.seats[0].person, name="Ann")

    assert "north side" in str(await notes.notes(table, ann))
    assert "from 22:00 to 07:00" in str(await availability.remind(table, ann))
    for _ in range(3):
        await make_a_move(table, onlooker)
    async with table.look(onlooker) as game:
        steps = await game.history.steps(await game.history.line())
    assert (1, "pass", Decider.PLAN) in {(s.seat, s.action, s.decider) for s in steps}


async def test_owed_posts_go_out(release, address):
    owed = (await release.stored())["post"]

    inbox = await delivered(release.table)

    stories = [post for post in owed if post["kind"] == "STORY"]
    assert any(post["shot"] for post in stories)
    for post in stories:
        message = inbox.messages[post["nonce"]]
        assert markdown(message.words) == post["text"]
        assert bool(message.attachment) == bool(post["shot"])
        assert inbox.destinations[post["nonce"]] == channel(post["channel_id"])
    assert (await contents(address))["post"] == []


async def test_everyone_keeps_their_seats_games_turns_and_votes(release):
    stored = await release.stored()

    def known(user_id):
        return user_id and person(user_id)

    assert any(row["motions"] for row in stored["game"])
    for row in stored["game"]:
        game = await release.table.game(row["id"])
        seats = [seat for seat in stored["seat"] if seat["game_id"] == game.id]
        assert [seat.person for seat in game.seats] == [known(seat["user_id"]) for seat in seats]
        assert (game.server, game.channel) == (row["guild_id"], channel(row["channel_id"]))
        assert game.seats.creator == known(row["creator_id"])
        assert game.due_person == known(row["due_user_id"])
        assert {str(each): game.proposals.agreed_by(each) for each in game.proposals} == {
            motion: list(map(person, ayes)) for motion, ayes in row["motions"].items()
        }


async def test_no_row_loses_a_value_or_its_person(release, address):
    stored, migrated = await release.stored(), await contents(address)
    renamed = {"user_id": "person", "creator_id": "creator", "due_user_id": "due_person"}

    for name in ("board", "game", "seat", "step", "plan", "note", "person"):
        for old, new in zip(stored[name], migrated[name], strict=True):
            for column in old.keys() & new.keys() - {"wake_at"}:
                assert new[column] == old[column]
            for column in old.keys() & renamed.keys():
                assert new[renamed[column]] == (old[column] and str(person(old[column])))


async def test_every_export_verifies_and_those_unfinished_play_on(release):
    for number, name in enumerate(release.started, start=1):
        data = (release.folder / f"{name}.json").read_bytes()
        assert verify(read_record(data)).checked
        if name == "over":
            continue
        caller = replace(release.moderator(name), channel=channel(number))
        people = [
            Newcomer(person(n), each) for n, each in enumerate(release.games[name]["names"], 1)
        ]
        upload = Upload("game.json", len(data), lambda data=data: asyncio.sleep(0, data))

        await exports.import_game(release.table, caller, upload, people)

        async with release.table.look(caller) as game:
            assert position_of(game).items() <= release.games[name].items()
        await make_a_move(release.table, caller)
