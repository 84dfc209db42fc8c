"""Telling the lines that are meant for us from a greeting and a signature."""

import re
from collections.abc import Iterable

from bot.mail.commands import is_a_command

_GREETING = re.compile(r"(hi|hello|hey|dear)\b[^\d]{0,20}", re.IGNORECASE)
_IN_QUOTES = re.compile(r"[\"'`“‘„«]([^\"“”]+)[\"'`”’“»]\.?")  # noqa: RUF001


def meant_for_us(written: Iterable[str]) -> tuple[list[str], str | None]:
    """The lines to act on, and the next. After the first, each must start with a word of ours."""
    meant: list[str] = []
    for line in filter(None, map(unquoted, written)):
        if meant and not is_a_command(line):
            return meant, line
        if meant or not _GREETING.fullmatch(line):
            meant.append(line)
    return meant, None


def first_line(written: Iterable[str]) -> str:
    """After any greeting, in lower case, and less the full stop that a phone may add."""
    meant, _ = meant_for_us(written)
    return "".join(meant[:1]).lower().removeprefix("/").rstrip(".!")


def unquoted(line: str) -> str:
    """Our plain text puts a reply in quotation marks, and some people copy those too."""
    found = _IN_QUOTES.fullmatch(line)
    return found[1].strip() if found else line
