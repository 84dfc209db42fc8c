import re
import unicodedata
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import SecretChance, new_game, shipped_board
from engine.boards import shipped_names
from engine.boards.checks import require_sound
from engine.boards.problems import BoardError
from engine.boards.reading import MOST_BYTES, read_board

NAMELESS = {'version = 1\nname = "Everest"\n': ""}


def test_a_file_needs_no_version_and_no_name(edited):
    assert read_board(edited(NAMELESS), "everest") == shipped_board()


@pytest.mark.parametrize(
    ("stem", "name"), [("my-map", "My-map"), ("k\n2" + "!" * 50, "K2" + "!" * 30), ("", "Untitled")]
)
def test_any_file_name_will_do_for_a_board_without_one(edited, stem, name):
    assert read_board(edited(NAMELESS), stem).name == name


def test_a_name_in_the_file_beats_the_name_of_the_file(standard):
    assert read_board(standard.encode(), "copy (2)").name == "Everest"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved(standard, encoding, newline):
    text = standard.replace("Cornice", "Arête")
    saved = text.replace("\n", newline).encode(encoding)
    assert read_board(saved, "x") == read_board(text.encode(), "x")


@pytest.mark.parametrize(
    "changes",
    [
        {"colours": "colors"},
        {"colours": "Colours", "hex =": "HEX ="},
        {'"red"': '"RED"', '"nepal"': '" Nepal"', '"step"': '"Step"'},
        {'"E2"': '"e2"', '"F1"': '"f01"', '"B", "D"': '"b", "d"', "A B C D": "a b c d"},
        {" . ": "\t.\t", " x ": " X "},
        {". . . . . . . #": ".......#"},
        {" = ": "\u00a0=\u00a0", "Khumbu": "Khum\u200bbu "},
        {"28839": '"28,839"', "28704": '"28 704 ft"', "27600": "27600.0", "28000": '"28,000\'"'},
        {'["red", "yellow", "black"]': '"red, yellow, black"', '["F1"]': '"F1"'},
        {"number = 6": 'number = "6"', "death_zone_above = 28000": ""},
    ],
    ids=lambda changes: ascii(next(iter(changes.values()))),
)
def test_a_file_reads_the_same_however_it_was_typed(edited, changes):
    assert read_board(edited(changes), "x") == shipped_board()


def test_an_accent_is_the_same_whether_or_not_it_is_a_character_of_its_own(edited):
    board = read_board(edited({"Cornice": unicodedata.normalize("NFD", "Arête")}), "x")
    assert board.name_of("D3") == "Arête"


def test_a_city_may_say_how_many_cubes_it_starts_with(edited):
    board = read_board(edited({'name = "Khumbu",': 'name = "Khumbu", cubes = 1,'}), "x")
    state = new_game(board, 2, SecretChance("x"))
    assert (len(state.cubes["F13"]), len(state.cubes["B13"]), state.cubes_in_bag) == (1, 4, 3)


def test_a_newer_version_is_refused_without_other_complaints(edited, problems):
    (problem,) = problems(edited({"version = 1": "version = 3\nweather = true"}))
    assert "version 3" in problem
    assert "Upgrade" in problem


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not text"),
        (b"#" * (MOST_BYTES + 1), "256 kB"),
        (b"a" + b".a" * 100_000 + b" = 1", "too long"),
        (b"a = " + b"[" * 100_000, "too deep"),
        (b"a = " + b"9" * 100_000, "too long"),
        (b"city = [{ name = 1 }]", "City 1: name has 1"),
        (b"version = 0x" + b"f" * 100_000, "huge number"),
        (b'map = """', "never closed"),
        (b"x = 1\nfeet = 28,839", r'line 2.*"28,839"'),
        ("name = \u201cKhumbu\u201d".encode(), "straight quotes"),
        (b"side = nepal", "needs quotes"),
        (b'map = """A\n' + b"1 .\n" * 41 + b'"""', "1 column by 41 rows"),
        (b"city = [" + b"{}," * 5_000 + b"]", "only the first 50"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_a_board_is_refused_clearly(problems, data, words):
    assert re.search(words, "\n".join(problems(data)))


VALUES = ["-1", "0", "7", "1.5", "nan", "true", "1999-01-01", "[]", "[[1]]", "{}", "[{}]", '""']
VALUES += ['"A1"', '"E2"', '"ZZ99"', '"summit"', '"base"', '"tibet"', r'"\n"', '["G1", "G1"]']


@settings(max_examples=100, deadline=None, derandomize=True, database=None)
@given(st.data())
def test_a_file_with_any_values_is_refused_or_sound(standard, data):
    values = list(re.finditer(r'(?<== )(?:\d+|"[^"\n]+"|\[[^\]\n]*\])', standard))
    chosen = data.draw(st.lists(st.sampled_from(values), min_size=1, max_size=3, unique=True))
    for value in sorted(chosen, key=re.Match.start, reverse=True):
        other = data.draw(st.sampled_from(VALUES))
        standard = standard[: value.start()] + other + standard[value.end() :]

    board = None
    with suppress(BoardError):
        board = read_board(standard.encode(), "x")
    if board:
        require_sound(board)
        new_game(board, 4, SecretChance("x"))


def test_the_shipped_boards_are_the_only_ones_found_by_name():
    assert [shipped_board(name).name for name in shipped_names()] == [
        "Everest",
        "Ridges",
        "Short Climb",
    ]
    with pytest.raises(BoardError, match="everest, ridges or short"):
        shipped_board("../boards/everest")


def test_a_stray_byte_in_a_windows_file_does_not_keep_it_from_opening(standard):
    text = standard.replace('name = "Everest"', 'name = "Évérest\u2026"')

    assert read_board(text.encode("cp1252") + b"# \x9d", "x").name.startswith("Évérest")
