"""Writing chat Markdown in which other people's words stay words."""

import re
import unicodedata
from collections.abc import Iterator
from datetime import datetime

from engine.text import fold

MESSAGE_LENGTH = 2000
NAME_LENGTH = 32

_MARKUP = re.compile(r"[\\*_~`|\[\]<>#]|:(?=/)|^-", re.MULTILINE)
_LIST_NUMBER = re.compile(r"^(\s*\d+)(?=\.(?:\s|$))", re.MULTILINE)
_LINK_OR_PING = re.compile(r"@|\.(?=\w+/)")  # A backslash stops neither of these.
_JOINER = "\u200d"  # Holds some emoji together.


def escape(text: str) -> str:
    text = _LIST_NUMBER.sub(r"\1\\", _MARKUP.sub(r"\\\g<0>", text))
    return _LINK_OR_PING.sub("\\g<0>\u200b", text)


def unescape(markdown: str) -> str:
    """The plain text of something written with `escape` and `bold`."""
    return re.sub(r"\\(.)|\*\*|\u200b", lambda found: found[1] or "", markdown)


def bold(text: str) -> str:
    return f"**{escape(text)}**"


def mention(user_id: int) -> str:
    return f"<@{user_id}>"


def timestamp(moment: datetime, style: str = "R") -> str:
    """Discord shows it in each reader's own time zone: "R" as "in 2 hours", "f" as a date."""
    return f"<t:{int(moment.timestamp())}:{style}>"


def tidy_name(name: str) -> str:
    return one_line(name)[:NAME_LENGTH].strip() or "Player"


def one_line(text: str) -> str:
    """Without the invisible characters that could reorder or hide what follows."""
    spaced = " ".join(text.split())
    visible = (
        c for c in spaced if c == _JOINER or unicodedata.category(c) not in ("Cc", "Cf", "Cs")
    )
    return "".join(visible)


def clipped(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def pages(text: str, length: int = MESSAGE_LENGTH) -> Iterator[str]:
    """Split a text at line ends into pieces that each fit a message."""
    while len(text) > length:
        cut = text.rfind("\n", 1, length + 1)
        cut = cut if cut > 0 else length
        yield text[:cut]
        text = text[cut:].lstrip("\n")
    yield text


def matches(typed: str, text: str) -> bool:
    """Whether every typed word begins a word of the text, or a run of its words."""
    words = [fold(word) for word in text.split()] if typed else []
    runs = ["".join(words[index:]) for index in range(len(words))]
    return all(any(run.startswith(fold(word)) for run in runs) for word in typed.split())
