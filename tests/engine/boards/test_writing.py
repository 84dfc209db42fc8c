from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from engine import shipped_board
from engine.board import Board, Shade
from engine.boards import fields, shipped_names
from engine.boards.problems import BoardError
from engine.boards.reading import read_board, read_draft
from engine.boards.writing import write_board


def saved_and_opened(board):
    return read_draft(write_board(board).encode(), "another name")


@pytest.mark.parametrize("name", shipped_names())
def test_a_shipped_board_is_the_same_once_saved(name):
    board = shipped_board(name)
    assert read_board(write_board(board).encode(), "another name") == board


def test_a_board_is_written_in_the_first_version_that_holds_it():
    plain = read_board(Path(__file__).with_name("mont-blanc.toml").read_bytes(), "")
    first, *others = plain.cities
    marked = replace(first, death_zone=False, shade=Shade.DARK, cubes=1)

    assert "version = 1\n" in write_board(plain)
    assert saved_and_opened(plain) == plain
    for changes in ({"walls": (("A1", "A2"),)}, {"cities": (marked, *others)}):
        board = replace(plain, **changes)
        assert "version = 2\n" in write_board(board)
        assert saved_and_opened(board) == board


@pytest.mark.parametrize("size", [(1, 1), (2, 9), (40, 40)])
@pytest.mark.parametrize("is_low", [False, True])
@pytest.mark.parametrize("symbols", [".", ".x", "._"])
def test_a_bare_map_of_any_size_opens_as_a_draft(size, is_low, symbols):
    columns, rows = size
    board = Board("Bare", is_low, 100, ((symbols * columns)[:columns],) * rows, (), ())
    assert saved_and_opened(board) == board


@settings(max_examples=60, deadline=None)
@given(st.text(st.sampled_from('"\\#\n\x7f\u00a0\u200b\u202e é𝔸.') | st.characters(codec="utf-8")))
def test_any_name_stays_a_name(typed):
    name, board = fields.name(f"a{typed}"), shipped_board("short")
    board = replace(board, name=name, cities=(replace(board.cities[0], name=name),))
    assert saved_and_opened(board) == board


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({'"N9"': '"Z9"'}, "off the map"),
        ({'via = ["F1"]': 'via = ["Z1"]'}, "via has Z1"),
        ({"version = 1": 'walls = ["A1-C1"]'}, "two hexes of the map that touch"),
        ({"feet = 17598,": ""}, "feet is missing"),
        ({'number = 3, colours = ["blue"]': 'colours = ["green"]'}, '"green"'),
    ],
)
def test_a_draft_is_refused_if_opening_it_would_lose_anything(edited, changes, words):
    with pytest.raises(BoardError, match=words):
        read_draft(edited(changes), "everest")
