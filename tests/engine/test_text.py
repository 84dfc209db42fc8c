import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.text import text_of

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
