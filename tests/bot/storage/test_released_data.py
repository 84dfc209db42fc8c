"""Every release's saved games, in tests/fixtures, must open and play on in every later one."""

import asyncio
import json
from dataclasses import replace

import pytest

from bot.exports import read_record, verify
from bot.features import history, lobby, moderation, personal, position, undo
from bot.features.club.absence import take_seat_back
from bot.fronts.discord.identity import channel, person
from bot.fronts.discord.markup import markdown
from bot.game.steps import act
from bot.game.timeline import Moment
from bot.messages.message import Upload
from bot.messages.people import Newcomer
from bot.storage.kinds import Decider
from bot.wording.events import Narrator
from engine import Phase
from engine.computer import cautious_move
from tests.bot.storage.helpers import make_a_move, names
from tests.bot.storage.releases import RELEASES, each_of, opened


@pytest.fixture(params=each_of(RELEASES))
async def release(request, address, tmp_path):
    async with opened(request.param, address, tmp_path) as release:
        yield release


def position_of(game):
    state = game.state
    cash = [player.cash for player in state.players]
    return {"turn": state.turn, "phase": state.phase, "due": state.due, "cash": cash}


async def play_into_the_next_turn(table, onlooker):
    for absent in (await table.game(onlooker)).people_absent:
        await take_seat_back(table, replace(onlooker, person=absent))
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

        assert "`#0`" in markdown((await history.log(release.table, caller, page=1)).words)
        picture = (await position.board(release.table, caller)).attachment
        assert picture.data.startswith(b"\x89PNG")


async def test_every_game_plays_on(release):
    table = release.table
    await lobby.start(table, release.moderator("lobby"))
    await moderation.resume_by_moderator(table, release.moderator("paused"))
    for over in map(release.moderator, release.finished):
        async with table.look(over) as game:
            before_the_end = (await game.history.line())[-2]
        await undo.undo(table, over, before_the_end)

    for name in release.started:
        await play_into_the_next_turn(table, release.moderator(name))


async def test_plans_notes_and_wishes_are_still_there(release):
    table, onlooker = release.table, release.moderator("plans")
    async with table.look(onlooker) as game:
        ann = replace(onlooker, person=game.seats[0].person, name="Ann")

    assert "north side" in str(await personal.notes(table, ann))
    assert "from 22:00 to 07:00" in str(await personal.remind(table, ann))
    for _ in range(3):
        await make_a_move(table, onlooker)
    async with table.look(onlooker) as game:
        steps = await game.history.steps(await game.history.line())
    assert (1, "pass", Decider.PLAN) in {(s.seat, s.action, s.decider) for s in steps}


async def test_every_export_verifies_and_those_unfinished_play_on(release):
    for number, name in enumerate(release.started, start=1):
        data = (release.folder / f"{name}.json").read_bytes()
        assert verify(read_record(data)).checked
        if name in release.finished:
            continue
        caller = replace(release.moderator(name), channel=channel(number))
        people = [
            Newcomer(person(n), each) for n, each in enumerate(release.games[name]["names"], 1)
        ]
        upload = Upload("game.json", len(data), lambda data=data: asyncio.sleep(0, data))

        await history.import_game(release.table, caller, upload, people)

        async with release.table.look(caller) as game:
            assert position_of(game).items() <= release.games[name].items()
        await make_a_move(release.table, caller)
