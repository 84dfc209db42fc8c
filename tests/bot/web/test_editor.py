"""What the editor's script can ask of a host. The page itself is tried in tests/browser."""

import asyncio
import json
import signal
import sys
import time
from asyncio.subprocess import PIPE
from base64 import b64decode, b64encode
from io import BytesIO

import pytest
from aiohttp import ClientSession
from msgspec import convert, to_builtins
from msgspec.structs import replace
from PIL import Image

from bot.features import designing
from bot.fronts.web.responses import encoder
from engine import Board, shipped_board
from engine.boards.reading import MOST_BYTES, read_board
from engine.boards.writing import write_board
from engine.computer import Level
from engine.computer.simulation import play_out, summarise
from tests.bot.cli.conftest import everest  # noqa: F401
from tests.bot.web.site import Site, text_of
from tests.bot.web.test_local_play import client_for, signed_in

SHORT = shipped_board("short")
UNFINISHED = replace(SHORT, routes=())
TERMS = {"board": SHORT, "players": 2, "level": "normal", "games": 2}


async def ask(site, name, /, *, client="203.0.113.1", **body):
    headers = {"X-Forwarded-For": client}
    response = await site.client.post(f"/editor/{name}", json=to_builtins(body), headers=headers)
    assert response.status == 200, await response.text()
    return await response.json()


async def opened(site, data):
    return await ask(site, "open", name="mine.toml", data=b64encode(data).decode())


async def to_the_end(site, answer):
    while answer["token"]:
        answer = await ask(site, "go-on", token=answer["token"])
    return answer


async def test_the_check_gives_the_file_and_its_problems_with_their_hexes(site):
    summit, *others = SHORT.cities
    draft = replace(SHORT, cities=(replace(summit, colours=()), *others))

    sound, flawed = await ask(site, "check", board=SHORT), await ask(site, "check", board=draft)

    assert read_board(sound["file"].encode(), "") == SHORT
    assert sound["problems"] == []
    assert f"takes {SHORT.cubes_needed} cubes" in sound["cubes"]
    (problem,) = flawed["problems"]
    assert "needs colours" in problem["text"]
    assert problem["places"] == [summit.hex]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
async def test_an_unfinished_download_opens_again(site, encoding):
    file = (await ask(site, "check", board=UNFINISHED))["file"].replace("\n", "\r\n")
    assert convert((await opened(site, file.encode(encoding)))["board"], Board) == UNFINISHED


async def test_the_largest_board_with_every_wall_can_be_checked_and_opened(site):
    board = replace(UNFINISHED, rows=("." * 40,) * 40, cities=())
    pairs = ((one, other) for one, around in board.grid.neighbours.items() for other in around)
    board = replace(board, walls=tuple(sorted((a, b) for a, b in pairs if b and a < b)))

    file = (await ask(site, "check", board=board))["file"]

    assert convert((await opened(site, file.encode()))["board"], Board) == board


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "The file is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not text"),
        (b"name = Peaks", "Text needs quotes"),
        (b"version = 3", "Upgrade Everest"),
        (b"#" * (MOST_BYTES + 1), "at most 256 kB"),
        (write_board(replace(SHORT, rows=("." * 41,) * 9)).encode(), "most is 40 by 40"),
        (write_board(replace(SHORT, cities=SHORT.cities * 3)).encode(), "most is 40"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_a_file_that_cannot_be_opened_is_refused_with_the_cause(site, data, words):
    assert words in "\n".join((await opened(site, data))["refusal"])


@pytest.mark.parametrize("rows", [(), ("",), ("..", "."), ('"""',), ("." * 9_000,) * 9])
async def test_a_draft_that_the_page_would_never_send_is_only_a_problem(site, rows):
    assert (await ask(site, "check", board=replace(SHORT, rows=rows)))["problems"]


async def test_a_request_past_the_limit_or_from_another_site_is_refused(site):
    huge = await site.client.post("/editor/check", json={"board": "." * 400_000})
    foreign = await site.client.post("/editor/check", json={}, headers={"Origin": "https://x.org"})
    assert (huge.status, foreign.status) == (413, 403)


async def test_only_a_playable_board_is_drawn_or_played(site):
    picture = await ask(site, "picture", board=SHORT)

    assert Image.open(BytesIO(b64decode(picture["source"].partition(",")[2]))).format == "PNG"
    for name in ("picture", "playtest"):
        answer = await ask(site, name, **TERMS | {"board": UNFINISHED})
        assert answer == {"refusal": ["First mend the board's 2 problems."]}


async def test_a_host_starts_no_game_and_serves_the_editor_under_its_prefix(table):
    async with Site(table, "https://example.org/club") as site:
        page = await site.client.get("/club/editor")
        assert "Playtest" in await page.text()
        assert "Play it" not in await page.text()
        assert "connect-src 'self'" in page.headers["Content-Security-Policy"]
        assert (await site.client.post("/club/editor/play", json=to_builtins(TERMS))).status == 404


async def test_a_playtest_gives_the_figures_of_simulate_and_keeps_names_as_text(site):
    summit, *others = SHORT.cities
    board, seats = (
        replace(SHORT, cities=(replace(summit, name="<i>Top"), *others)),
        [Level.NORMAL] * 2,
    )
    games = [play_out(board, seats, 1, time.monotonic, game) for game in range(2)]

    answer = await to_the_end(site, await ask(site, "playtest", **TERMS | {"board": board}))

    assert answer["report"] == json.loads(encoder.encode(summarise(board, seats, 1, games)))
    assert "2 of 2 games finished" in text_of(answer["words"])
    assert "&lt;i&gt;Top" in answer["words"]
    assert "<i>" not in answer["words"]


async def test_a_hosts_playtest_stops_when_its_time_is_spent(table, monkeypatch):
    monkeypatch.setattr(designing, "ON_A_HOST", designing.ON_A_HOST._replace(seconds=0.01))
    async with Site(table) as site:
        answer = await to_the_end(site, await ask(site, "playtest", **TERMS | {"games": 50}))
    assert answer["played"] < 50
    assert "time for a playtest ran out" in answer["words"]


@pytest.mark.parametrize("terms", [{"games": 51}, {"level": "expert"}])
async def test_a_host_refuses_a_larger_playtest(site, terms):
    (refusal,) = (await ask(site, "playtest", **TERMS | terms))["refusal"]
    assert "up to 50 games, by normal or hard" in refusal


async def test_a_host_runs_few_playtests_at_once_and_forgets_any_that_is_left(site):
    site.table.cooldowns.enabled = True
    site.skip()
    first, *_ = [await ask(site, "playtest", client=f"203.0.113.{n}", **TERMS) for n in range(1, 5)]

    assert "busy" in (await ask(site, "playtest", client="203.0.113.9", **TERMS))["refusal"][0]
    assert "refusal" in await ask(site, "go-on", client="203.0.113.2", token=first["token"])
    site.skip(minutes=1)
    assert "has stopped" in (await ask(site, "go-on", token=first["token"]))["refusal"][0]
    answers = [await ask(site, "playtest", client="203.0.113.9", **TERMS) for _ in range(11)]
    assert all(answer["token"] for answer in answers[:10])
    assert answers[10]["refusal"] == ["That is a lot of playtests. Try again in 10 minutes."]


def test_the_command_refuses_a_broken_or_missing_file_and_leaves_it(everest, tmp_path):  # noqa: F811
    (file := tmp_path / "mine.toml").write_text("name = Peaks")

    broken, missing = (everest("board", "edit", str(each)) for each in (file, tmp_path / "no.toml"))

    assert (broken.status, missing.status) == (1, 1)
    assert "Text needs quotes" in broken.err
    assert "There is no file" in missing.err
    assert file.read_text() == "name = Peaks"


@pytest.mark.long
async def test_the_command_opens_a_draft_and_starts_games_beside_the_saved_one(tmp_path):
    (tmp_path / "mine.toml").write_text(write_board(replace(UNFINISHED, name="</script>")))
    (tmp_path / "everest-play.db").write_text("a saved game")
    command = "-m", "bot", "board", "edit", "mine.toml", "--no-browser", "--port", "0"
    process = await asyncio.create_subprocess_exec(
        sys.executable, *command, cwd=tmp_path, stdout=PIPE, stderr=PIPE
    )
    try:
        async with asyncio.timeout(120), ClientSession() as client:
            url = (await process.stdout.readline()).decode().split()[-1]
            assert '"name":"\\u003c/script>"' in await (await client.get(url)).text()
            assert (await client.get(url, headers={"Host": "example.org"})).status == 403
            assert not (tmp_path / "everest-trial.db").exists()
            for players in (2, 3):
                terms = to_builtins(TERMS | {"players": players})
                link = (await (await client.post(f"{url}play", json=terms)).json())["link"]
                async with client_for(link) as own:
                    view = await (await signed_in(own, link)).view()
                assert view["is_member"]
                assert view["regions"]["strip"].count("<bdi>") == players
            process.send_signal(signal.SIGTERM)
            _, errors = await process.communicate()
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()

    assert process.returncode == 0
    assert errors.decode().splitlines()[1:] == [
        "The game is saved. To go on: everest play --web --save everest-trial.db"
    ]
    assert (tmp_path / "everest-play.db").read_text() == "a saved game"
