import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import IllegalAction
from engine.text import counted, fold, listed, matches, pick, quoted, text_of

WESTERN = 'name = "L\u2019Aiguille, Größe, 5€"\r'


@given(st.text())
def test_utf8_is_never_taken_for_anything_else(text):
    assert text_of(f"# {text}".encode()) == f"# {text}"


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (codecs.BOM_UTF32_LE, "utf-32-le"),
        (b"", "cp1252"),
        (codecs.BOM_UTF8, "cp1252"),
    ],
)
def test_text_reads_the_same_however_it_was_saved(mark, encoding):
    assert text_of(mark + WESTERN.encode(encoding)) == WESTERN


def test_one_accent_at_the_end_of_a_long_file_is_read():
    assert text_of(b"#" * 250_000 + b"Caf\xe9").endswith("#Café")


def test_a_byte_that_windows_lacks_spoils_no_other_letter():
    assert text_of(b"Caf\xe9 # \x9d").startswith("Café")


def test_an_empty_file_is_empty_text_and_no_warning(caplog):
    assert text_of(b"") == ""
    assert not caplog.records


def test_lists_counts_and_quotations():
    assert [listed("abc"[:n], "or") for n in range(4)] == ["", "a", "a or b", "a, b or c"]
    assert [counted(n, "tile") for n in range(3)] == ["0 tiles", "1 tile", "2 tiles"]
    assert quoted("x" * 41) == f'"{"x" * 39}…"'


def test_names_match_whatever_their_case_spaces_and_accents():
    assert fold("Mont-Blanc é 2") == "montblance2"
    assert matches("cwm WESTERNC", "Western Cwm")
    assert not matches("stern", "Western Cwm")


def test_only_an_unambiguous_name_is_picked():
    cols = {"South Col": 1, "North Col": 2}
    assert pick("sou", cols, "a col") == 1
    with pytest.raises(IllegalAction, match="could be South Col or North Col"):
        pick("col", cols, "a col")
