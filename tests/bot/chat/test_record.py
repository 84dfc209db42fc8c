import io
import json
from importlib.resources import files

import pytest
from msgspec.structs import replace
from PIL import Image

from bot.exports import read_record, verify, write_record
from bot.features.position import cities_and_track
from engine.boards.reading import read_board
from tests.bot.club import TO_BUILDING

A_WHOLE_TURN = (*TO_BUILDING, "build Khumbu Icefall", *["pass"] * 6)


async def exported(club):
    return await (await club.say(club.spectator, "game export")).attachments[0].read()


async def import_into_a_new_channel(club, data, **seats):
    club.channel = club.guild.create_text_channel("imported")
    return await club.say(club.moderator, "admin import", file=("game.json", data), **seats)


async def test_the_log_pages_back_to_the_start(club):
    await club.start()
    await club.skip(*A_WHOLE_TURN)

    latest = await club.say(club.spectator, "log")
    first = await club.tap(club.spectator, latest, "Earlier")

    assert "`#0` **Turn 1.**" in first.content
    assert "pages 1 to 2" in (await club.say(club.spectator, "log", page=3)).content


async def test_the_board_can_be_seen_at_any_earlier_phase(club):
    await club.start()
    await club.skip(*A_WHOLE_TURN)

    then = await club.say(club.spectator, "board", turn=1, phase="auction")

    assert then.attachments[0].filename == "turn-01-auction.png"
    assert "0 links" in then.attachments[0].description
    assert "turns 1 to 1" in (await club.say(club.spectator, "board", turn=5)).content


async def test_the_replay_has_a_frame_for_each_phase_that_changes_the_map(club):
    await club.start()
    await club.skip(*A_WHOLE_TURN)

    (file,) = (await club.say(club.spectator, "game replay")).attachments

    assert Image.open(io.BytesIO(await file.read())).n_frames == 4


@pytest.mark.long
async def test_an_export_holds_the_surviving_line_and_the_secret_only_at_the_end(club):
    await club.start(secret="hush-hush")
    await club.play("shares 1", "shares 9")
    await club.undo()

    running = await exported(club)
    await club.say(club.moderator, "admin end")

    assert [step["move"] for step in json.loads(running)["steps"]] == ["start", "shares 1"]
    assert b"hush-hush" not in running
    assert json.loads(await exported(club))["seals"][0]["secret"] == "hush-hush"


@pytest.mark.long
async def test_an_import_plays_on_with_new_people_and_a_new_secret(club):
    await club.start(secret="left-behind")
    await club.skip(*A_WHOLE_TURN)
    state, data = await club.state(), await exported(club)
    cy, di = club.people[2:]

    assert "`seat2` for **Bo**" in (await import_into_a_new_channel(club, data, seat1=cy)).content
    await import_into_a_new_channel(club, data, seat1=cy, seat2=di)

    game = await club.game()
    assert (game.state, await club.names()) == (state, ["Cy", "Di"])
    assert "left-behind" not in game.timeline.secrets
    await club.skip_until(lambda state: state.turn == 3)
    await club.say(club.moderator, "admin end")
    verdict = verify(read_record(await exported(club)))
    assert len(verdict.checked) == 2
    assert verdict.unchecked == ["the dice from before an import, whose secret stayed behind"]


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda data: data[:-40], "cut short"),
        (lambda data: data.replace(b'"cash": 10', b'"cash": 99'), "has been changed"),
        (lambda data: data + b" " * 2_000_000, "over 2 MB"),
    ],
)
async def test_a_bad_import_changes_nothing(club, spoil, reason):
    await club.start()
    ann, bo, *_ = club.people

    answer = await import_into_a_new_channel(club, spoil(await exported(club)), seat1=ann, seat2=bo)

    assert reason in answer.content
    assert "no game in this channel" in (await club.say(ann, "status")).content


async def test_an_import_needs_an_empty_channel(club):
    await club.start()
    seats = {"seat1": club.people[2], "seat2": club.people[3]}

    answer = await club.say(
        club.moderator, "admin import", file=("g.json", await exported(club)), **seats
    )

    assert "being played here" in answer.content


@pytest.mark.long
async def test_an_export_from_every_point_of_a_turn_reads_back_and_verifies(club):
    await club.start()
    club.table.cooldowns.enabled = False

    for move in ("pass", "pass", "bid 1", "bid 2", *A_WHOLE_TURN[2:]):
        await club.play(move)
        record = read_record(await exported(club))
        assert record.state == (await club.state()).position
        assert verify(record).checked


async def test_an_imported_game_can_end_at_once_and_a_finished_one_says_its_result(club):
    await club.start()
    await club.skip(*A_WHOLE_TURN)
    seats = {"seat1": club.people[0], "seat2": club.people[1]}
    await import_into_a_new_channel(club, await exported(club), **seats)
    assert "starts at its import" in (await club.say(club.spectator, "game replay")).content

    await club.say(club.moderator, "admin end")
    assert club.pictures[-1] == "turn-02-end.png"
    assert "could not be drawn" not in club.story

    await import_into_a_new_channel(club, await exported(club), **seats)
    assert "with no winner" in club.story
    assert "sealed" not in club.story
    assert "played 1 game," in (await club.say(club.spectator, "stats")).content


@pytest.mark.long
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("version = 2", 'version = 2\nwalls = ["F12-F13"]'),
        ('"Balcony",', '"Balcony", death_zone = true,'),
        ('"Icefall",', '"Icefall", shade = "light",'),
    ],
)
async def test_a_board_of_version_2_survives_an_export_that_older_releases_refuse(club, old, new):
    text = (files("engine.boards") / "everest.toml").read_text("utf-8")
    file = text.replace("version = 1", "version = 2").replace(old, new).encode()
    ann, bo, *_ = club.people
    await club.say(ann, "game new", file=("printed.toml", file))
    await club.say(bo, "game join")
    await club.say(ann, "game start")
    await club.skip(*A_WHOLE_TURN)
    state, data = await club.state(), await exported(club)

    await import_into_a_new_channel(club, data, seat1=ann, seat2=bo)

    assert json.loads(data)["version"] == 3
    assert verify(read_record(data)).checked
    assert await club.state() == state
    assert state.board == read_board(file, "printed")
    assert ("F12-Khumbu" in cities_and_track(state)) == bool(state.board.walls)


async def test_an_export_with_track_across_a_wall_is_refused(club):
    await club.start()
    await club.skip(*A_WHOLE_TURN)
    record, (ann, bo, *_) = read_record(await exported(club)), club.people
    walled = replace(record, board=replace(record.board, walls=(("F12", "F13"),)))

    answer = await import_into_a_new_channel(club, write_record(walled), seat1=ann, seat2=bo)

    assert "something is wrong with the tiles" in answer.content
