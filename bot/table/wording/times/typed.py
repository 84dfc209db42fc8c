"""What every reader of times does with the text that it is given."""

from bot.table.wording.text import escape
from engine.text import quoted

MOST_CHARACTERS = 80


def tidied(text: str) -> str:
    """In lower case, with single spaces and plain dashes. Empty if it is too long to be a time."""
    if len(text) > MOST_CHARACTERS:
        return ""
    return " ".join(text.lower().replace("\u2013", "-").replace("\u2212", "-").split())


def said(text: str) -> str:
    return escape(quoted(text))
