from importlib.resources import files

import pytest
from PIL import Image

SHORT = (files("engine.boards") / "short.toml").read_text(encoding="utf-8")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_check_sums_up_a_shipped_board(everest):
    run = everest("board", "check", "Everest")
    assert run.status == 0
    assert "15 columns by 13 rows" in run.out
    assert "96 of the 96 cubes" in run.out


def test_a_file_comes_before_a_shipped_board_and_its_name_stays_text(everest, tmp_path):
    (tmp_path / "everest").write_text(SHORT.replace("Short Climb", "[bold]Mine :smile:"))
    assert "[bold]Mine :smile: is ready" in everest("board", "check", "everest").out


def test_check_lists_each_problem_on_a_line(everest, tmp_path):
    (tmp_path / "mine.toml").write_text(SHORT.replace('["blue"]', '["teal"]').replace("21300", "9"))
    run = everest("board", "check", "mine.toml")

    colour, hollow = run.err.splitlines()
    assert (run.status, run.out) == (1, "")
    assert colour.startswith('South Col (C4): colours has "teal"')
    assert hollow.startswith("Western Cwm (E5) has no way down")


@pytest.mark.parametrize(
    ("source", "words"), [("shrot", "ridges and short"), (".", ".: "), ("big.toml", "256 kB")]
)
def test_what_cannot_be_read_gets_one_message(everest, tmp_path, source, words):
    (tmp_path / "big.toml").write_text(SHORT + "#" * 300_000)
    run = everest("board", "check", source)

    (message,) = run.err.splitlines()
    assert run.status == 1
    assert words in message


def test_draw_saves_a_picture(everest, tmp_path):
    assert everest("board", "draw", "short", "new/short.png").status == 0
    with Image.open(tmp_path / "new" / "short.png") as image:
        assert image.format == "PNG"


def test_draw_will_not_write_over_a_board_file(everest, tmp_path):
    file = tmp_path / "mine.toml"
    file.write_text(SHORT)
    assert everest("board", "draw", file, file).status == 2
    assert file.read_text() == SHORT
