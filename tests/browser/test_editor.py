"""The board editor in Chromium, as a host serves it and as `everest board edit` does."""

import asyncio
import re
import sys
from contextlib import asynccontextmanager
from io import BytesIO
from itertools import combinations
from math import dist
from subprocess import PIPE

import pytest
from axe_playwright_python.async_playwright import Axe
from msgspec.structs import replace
from PIL import Image
from playwright.async_api import expect

from engine import CityKind, Terrain, shipped_board
from engine.boards import shipped_names
from engine.boards.checks import KINDS
from engine.boards.reading import read_board, read_draft
from engine.boards.writing import write_board
from tests.bot.club import Club
from tests.browser.photographs import TWIN_PEAKS, Photograph
from tests.browser.visitors import Keyboard, Mouse, Thumb
from tests.process.stand_in import PATIENCE


class Designer:
    """Somebody at the editor, who uses whatever input their visitor does."""

    def __init__(self, visitor):
        self.visitor, self.page = visitor, visitor.page
        self.press, self.point, self.hex = visitor.press, visitor.point, visitor.hex
        self.status = visitor.status
        self.verdict = self.page.locator("#verdict")

    async def choose(self, *names):
        for name in names:
            roles = (self.page.get_by_role(r, name=name, exact=True) for r in ("radio", "checkbox"))
            await self.visitor.use(next(roles).or_(next(roles)))

    async def give(self, button, file):
        async with self.page.expect_file_chooser() as chooser:
            await self.press(button)
        await (await chooser.value).set_files(file)

    async def drag(self, first, *others):
        await self.page.mouse.move(*first)
        await self.page.mouse.down()
        for point in others:
            await self.page.mouse.move(*point, steps=2)
        await self.page.mouse.up()
        self.visitor.presses += 1

    async def downloaded(self):
        await self.press("Finish")
        async with self.page.expect_download() as download:
            await self.press("Download")
        return (await (await download.value).path()).read_bytes()

    async def shows(self, place, words):
        await expect(self.hex(place)).to_have_accessible_name(re.compile(f"^{place}, {words}"))


async def middle_of(element):
    box = await element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


@pytest.fixture
async def editor(visit, local):
    async def editor(kind=Mouse, board=None):
        designer = Designer(await visit(f"{local.table.settings.web_url}/editor/", kind))
        if board:
            await designer.press(board.title())
            await expect(designer.verdict).to_have_text("Ready to play")
        return designer

    return editor


@asynccontextmanager
async def board_edit(folder, *options):
    """Run the real command, and give the address that it prints."""
    command = sys.executable, "-m", "bot", "board", "edit", "--no-browser", *options
    process = await asyncio.create_subprocess_exec(*command, cwd=folder, stdout=PIPE, stderr=PIPE)
    try:
        yield (await asyncio.wait_for(process.stdout.readline(), PATIENCE)).decode().split()[-1]
    finally:
        process.terminate()
        _, errors = await process.communicate()
    assert b"Traceback" not in errors


async def trace(ann, photograph):
    """Trace a photograph, pointing only at where things are in it."""
    printed = photograph.printed

    async def on_screen(*points):
        box = await ann.page.locator("#photo").bounding_box()
        shares = map(photograph.share, points)
        return [(box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in shares]

    async def over(*cells):
        await ann.drag(*await on_screen(*map(printed.middle, cells)))

    await ann.choose("Pointed")
    await ann.press(*["Fewer hexes across"] * (15 - len(printed.rows[0])))
    await ann.press(*["Fewer hexes down"] * (13 - len(printed.rows)))
    rings = await ann.page.get_by_role("button", name="corner").all()
    for ring, corner in zip(rings, printed.corners, strict=True):
        await ann.drag(await middle_of(ring), *await on_screen(printed.middle(corner)))

    await ann.press("Paint")
    for brush, symbol in (("Sky", "_"), ("Rock", "#"), ("Death Zone", "x")):
        await ann.choose(brush)
        for row, symbols in enumerate(printed.rows):
            for run in re.finditer(f"{symbol}+", symbols):
                await over((run.start(), row), (run.end() - 1, row))
    await ann.choose("Wall")
    for wall in printed.walls:
        await ann.drag(*await on_screen(*printed.side(*wall)))

    await ann.press("Cities")
    for cell, city in printed.cities.items():
        await over(cell)
        await ann.choose(city.kind, city.side.title(), *map(str.title, city.colours))
        await ann.choose(*[str(city.number)] * bool(city.number))
        await ann.page.get_by_role("checkbox", name="In the Death Zone").set_checked(city.is_deadly)
    await ann.press("Routes")
    for route in printed.routes:
        await over(*route)


async def test_a_photograph_is_traced_by_pointer_alone_and_played_in_discord(editor, tmp_path):
    ann, printed, sent = await editor(), TWIN_PEAKS, []
    ann.page.on("request", lambda request: sent.append(request.post_data_buffer or b""))
    photograph = Photograph(printed)
    await ann.give("Choose a photograph", photograph.save(tmp_path / "IMG_0001.jpg"))
    await expect(ann.page.locator("#photo")).to_have_attribute("href", re.compile("^blob:"))

    await trace(ann, photograph)

    await expect(ann.verdict).to_have_text("Ready to play")
    board = read_board(file := await ann.downloaded(), "")
    await expect(ann.status).to_contain_text("/game new")
    assert max(map(len, sent)) < 5_000, "Only the board is ever sent."
    labels = await ann.page.locator("[data-hex]").evaluate_all("all => all.map(h => h.dataset.hex)")
    hex_of = dict(zip(printed.cells, labels, strict=True))
    assert {cell: board.terrain[hex_of[cell]] for cell in hex_of} == printed.cells
    assert {board.terrain[each] for each in board.terrain.keys() - labels} == {Terrain.SKY}
    for one, other in combinations(hex_of, 2):
        assert (hex_of[other] in board.grid.neighbours[hex_of[one]]) == printed.touch(one, other)
    for cell, city in printed.cities.items():
        traced = board.city_at[hex_of[cell]]
        facts = KINDS[traced.kind].lower(), traced.side, traced.colours, traced.number
        assert facts == (city.kind.lower(), city.side, city.colours, city.number)
        assert (traced.hex in board.death_zone) == city.is_deadly
    assert set(map(frozenset, board.walls)) == {
        frozenset(map(hex_of.get, w)) for w in printed.walls
    }
    ways = [(route.step, *route.via, route.summit) for route in board.routes]
    assert ways == [tuple(map(hex_of.get, route)) for route in printed.routes]

    async with Club(tmp_path / "discord.db") as club:
        await club.start(file=("my-mountain.toml", file))
        state = await club.play_until(lambda state: state.result)
    assert state.board == board
    assert state.result.winner in state.finishers


async def test_a_board_is_made_by_keyboard_alone(editor):
    ann = await editor(Keyboard)
    keys = ann.page.keyboard

    async def tab_to(name, *presses):
        control = ann.page.locator(f'.open input[name="{name}"]:not([type=radio]:not(:checked))')
        while not await control.first.evaluate("each => each === document.activeElement"):
            await keys.press("Tab")
        for key in presses:
            await keys.press(key)

    await ann.press("Paint")
    await tab_to("brush", "ArrowLeft")
    await ann.point("H1")
    for _ in range(2):
        await keys.press("Shift+ArrowDown")
    await tab_to("brush", "ArrowRight", "ArrowRight")
    await ann.point("A3", "A4")
    await ann.press("Cities")
    for name, place, kind_is_later_by in (
        *(("Meadow", "B5", 0), ("Moraine", "N5", 0)),
        *(("Notch", "B3", 3), ("Chimney", "N3", 0)),
        *(("West Peak", "B1", 1), ("East Peak", "N1", 0)),
    ):
        await ann.point(place)
        await keys.type(name)
        await tab_to("kind", *["ArrowRight"] * kind_is_later_by)
        if not place.endswith("3"):
            await tab_to("colours", "Space")
        await keys.press("Enter")
        await expect(ann.hex(place)).to_be_focused()
    await ann.press("Routes")
    await ann.point("B3", "B2", "B1", "N3", "N2", "N1")

    board = read_board(await ann.downloaded(), "")
    assert [row[7] for row in board.rows[:4]] == ["#", "#", "#", "."]
    assert board.walls == (("A3", "A4"),)
    assert [(city.name, city.kind) for city in board.cities if city.side == "nepal"] == [
        ("West Peak", CityKind.SUMMIT),
        ("Notch", CityKind.STEP),
        ("Meadow", CityKind.BASE),
    ]


async def test_rings_move_by_keys_and_to_other_hexes_and_never_fold_the_grid(editor, tmp_path):
    ann = await editor()
    await ann.give("Choose a photograph", Photograph(TWIN_PEAKS).save(tmp_path / "map.jpg"))
    ring, far = (ann.page.get_by_role("button", name=each) for each in ("Top left", "Bottom right"))
    x, y = await middle_of(ring)

    await ring.press("Shift+ArrowRight")
    assert dist(await middle_of(ring), (x + 20, y)) < 1

    place = await middle_of(ann.hex("D3"))
    await ring.click()
    await ann.point("D3")
    assert dist(await middle_of(ring), place) < 2
    assert dist(await middle_of(ann.hex("D3")), place) < 1

    await ann.press("More hexes across")
    assert dist(await middle_of(ann.hex("D3")), place) < 1
    assert dist(await middle_of(ann.hex("P13")), await middle_of(far)) < 3

    await ann.drag(place, await middle_of(far))
    assert dist(await middle_of(ring), await middle_of(far)) > 100


async def test_a_file_that_is_opened_and_saved_is_the_same_board(editor, tmp_path):
    ann, short = await editor(), shipped_board("short")
    marked = replace(short.cities[0], name='<i>"Top"', death_zone=False, cubes=3)
    odd = replace(short, name="Ödd", first_column_low=True, cities=(marked, *short.cities[1:]))
    for board in (*map(shipped_board, shipped_names()), odd):
        (tmp_path / "mine.toml").write_text(write_board(board), "utf-16")
        await ann.press("Grid")
        await ann.give("Open a board file", tmp_path / "mine.toml")
        await expect(ann.status).to_contain_text(f"This is {board.name}.")

        assert read_draft(await ann.downloaded(), "") == board
    await expect(ann.page.locator("i")).to_have_count(0)


async def test_problems_are_marked_and_undo_redo_a_reload_and_a_second_tab_lose_nothing(
    editor, tmp_path
):
    ann = await editor(board="everest")
    await ann.give("Choose a photograph", Photograph(TWIN_PEAKS).save(tmp_path / "map.jpg"))
    await expect(ann.page.locator("#photo")).to_have_attribute("href", re.compile("^blob:"))
    other = await ann.page.context.new_page()
    await other.goto(ann.page.url)
    await ann.press("Paint")
    await ann.choose("Rock")
    await ann.point("D2")

    await ann.shows("E2", "Hillary Step, Step, problem: .* cannot be reached")
    await expect(ann.page.locator("#marks .problem")).to_have_count(1)
    await expect(other.get_by_role("button", name="D2, rock")).to_be_attached()
    await ann.page.reload()
    await ann.shows("D2", "rock")
    await expect(ann.page.locator("#photo")).to_have_attribute("href", re.compile("^blob:"))
    await ann.press("Undo")
    await expect(ann.verdict).to_have_text("Ready to play")
    await ann.page.reload()
    await ann.press("Redo", "Hillary Step (E2) cannot")
    await expect(ann.page.get_by_role("textbox", name="Name (E2)")).to_have_value("Hillary Step")


def png_of(width, height):
    """A picture that is small as a file, however many pixels it has."""
    Image.new("1", (width, height)).save(file := BytesIO(), "PNG")
    return file.getvalue()


async def test_bad_input_is_refused_with_its_cause_and_changes_nothing(editor, tmp_path):
    ann = await editor(board="everest")
    for button, name, data, words in (
        ("Choose a photograph", "map.jpg", b"%PDF-1.4", "cannot read map.jpg as a picture"),
        ("Choose a photograph", "heavy.jpg", bytes(50_000_001), "51 MB, and the most is 50"),
        ("Choose a photograph", "wide.png", png_of(12_000, 12_000), "144 megapixels"),
        ("Open a board file", "mine.toml", b"name = Peaks", "Text needs quotes"),
        ("Open a board file", "long.toml", b"#" * 5_000_000, "at most 256 kB"),
    ):
        (tmp_path / name).write_bytes(data)
        await ann.give(button, tmp_path / name)
        await expect(ann.status).to_contain_text(words)
    for across, words in (("41", "2 to 40 hexes"), ("12", "cut off a city")):
        await ann.page.get_by_role("spinbutton", name="Hexes across").fill(across)
        await ann.page.keyboard.press("Tab")
        await expect(ann.status).to_contain_text(words)
    await ann.press("Cities")
    await ann.point("F13")
    await ann.page.get_by_role("textbox", name="Height").clear()
    await ann.page.keyboard.type("5.364 m")
    await ann.page.keyboard.press("Tab")
    await expect(ann.status).to_contain_text("whole feet")

    assert read_board(await ann.downloaded(), "") == shipped_board()


async def test_second_thoughts_about_a_kind_or_the_grid_lose_nothing(editor):
    ann = await editor(board="ridges")
    await ann.press("More hexes across", "Fewer hexes across")
    await ann.choose("Low")
    await expect(ann.status).to_contain_text("of your walls")
    await ann.choose("High", "Pointed", "Flat")
    await ann.press("Cities")
    ridges = shipped_board("ridges")
    await ann.point(next(city.hex for city in ridges.cities if city.kind is CityKind.NUMBERED))
    await ann.choose("New City", "Step", "Numbered city")

    assert read_board(await ann.downloaded(), "") == ridges


async def test_guesses_follow_a_city_until_they_are_typed_and_an_area_is_filled(editor):
    ann = await editor()
    await ann.press("Cities")
    await ann.point("B9", "D9")
    await ann.page.keyboard.type("Base Lukla")
    await ann.page.get_by_role("textbox", name="Height").fill("9,383 ft")
    await ann.drag(await middle_of(ann.hex("B9")), await middle_of(ann.hex("B8")))
    await ann.press("Paint")
    await ann.drag(await middle_of(ann.hex("H1")), await middle_of(ann.hex("H13")))
    await ann.choose("Filling an area")
    await ann.point("K5")
    await ann.choose("Death Zone", "Dragging")
    await ann.point("B8", "D9")

    board = read_draft(await ann.downloaded(), "")
    guessed, typed = board.cities
    assert (guessed.hex, guessed.name, guessed.feet > 28_000) == ("B8", "Camp B8", True)
    assert (typed.name, typed.feet) == ("Base Lukla", 9_383)
    assert board.death_zone == {"B8", "D9"}
    assert board.rows[8] == "...@...________"


async def test_a_finger_paints_and_two_only_zoom(editor):
    ann = await editor(Thumb)
    await ann.press("Paint")
    a5, c5, h5, j5 = [await middle_of(ann.hex(each)) for each in ("A5", "C5", "H5", "J5")]

    await ann.visitor.slide((a5, c5))
    await ann.visitor.slide((h5, c5), (j5, (380, j5[1])))

    assert await middle_of(ann.hex("A5")) != a5
    rows = read_draft(await ann.downloaded(), "").rows
    assert rows[4][0] + rows[4][2] == "__"
    assert {symbol for row in rows for symbol in row[3:]} == {"."}


@pytest.mark.parametrize("kind", [Thumb, Mouse])
async def test_every_step_is_accessible_and_a_playtest_shows_on_the_map(editor, kind):
    ann, found = await editor(kind, "short"), []
    for step in ("Grid", "Paint", "Cities", "Routes", "Finish"):
        await ann.press(step)
        if step == "Cities":
            await ann.point(shipped_board("short").base_camps[0])
        if step == "Finish":
            await ann.press("Playtest")
            await expect(ann.page.get_by_role("progressbar")).to_be_visible()
            await expect(ann.page.get_by_text(re.compile(r"of \d+ games finished"))).to_be_visible()
            await ann.press("Stop")
        for scheme in ("light", "dark"):
            await ann.page.emulate_media(color_scheme=scheme)
            for each in (await Axe().run(ann.page)).response["violations"]:
                found += [f"{step}, {scheme}, {each['id']}: {n['html']}" for n in each["nodes"]]
    assert found == []

    await expect(ann.page.locator(".share")).to_have_count(len(shipped_board("short").cities))
    await expect(ann.page.locator(".link").first).to_be_attached()
    await ann.press("Preview")
    await expect(ann.page.get_by_role("dialog").get_by_role("img")).to_be_visible()
    await ann.press("Close", "Undo")
    await expect(ann.page.locator(".share, .link")).to_have_count(0)


async def test_the_command_keeps_the_last_draft_and_plays_the_board_at_once(visit, tmp_path):
    async with board_edit(tmp_path, "short", "--port", "0") as url:
        ann = Designer(await visit(url, Mouse))
        await ann.press("Finish")
        await ann.page.get_by_role("textbox", name="name").fill("Mine")
        await ann.page.reload()
        assert read_board(await ann.downloaded(), "").name == "Mine"

    async with board_edit(tmp_path, "short", "--port", re.search(r":(\d+)", url)[1]):
        await ann.page.reload()
        await expect(ann.status).to_have_text(
            "This is Short Climb. Undo goes back to your earlier draft."
        )
        await ann.press("Undo")
        await expect(ann.page.get_by_role("textbox", name="name")).to_have_value("Mine")
        async with ann.page.expect_popup() as popup:
            await ann.press("Play it")
        game = await popup.value
        await game.get_by_role("button", name="Continue as Player").click()
        await expect(game.get_by_role("status")).to_contain_text("Your turn")
        await expect(game.get_by_role("button", name=re.compile("^Khumbu,"))).to_be_attached()
        await game.close()
        ann.visitor.excuse_requests_to(game.url)
