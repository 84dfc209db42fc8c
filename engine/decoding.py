"""From the bytes of a file, however an editor saved them, to its text."""

import logging

from bs4 import UnicodeDammit

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # It warns about an empty file.


def text_of(data: bytes) -> str:
    """As its byte-order mark says, or else by the first encoding that fits. Nothing is guessed."""
    return UnicodeDammit(data, user_encodings=["utf-8", "cp1252", "latin-1"]).unicode_markup or ""
