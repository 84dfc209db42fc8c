"""Separating what a person wrote from what they quoted. In doubt, it takes less."""

import re
from itertools import groupby
from typing import NamedTuple

from bot.mail.incoming.attributions import introduces_us, without_attribution
from bot.mail.incoming.footers import without_footer
from bot.mail.incoming.original import Trace, first_trace
from bot.mail.keys import KEY

# Some clients turn the line breaks in a link into spaces, and some into the letters <BR>.
_KEY_LINE = re.compile(rf"(?:^| |(?:<BR>){{1,2}})key ({KEY.pattern})", re.ASCII | re.IGNORECASE)


class Writing(NamedTuple):
    lines: list[str]
    own_key: str | None
    """From the `key` line that a choice's link puts under the move."""
    quoted_key: str | None


def read_writing(lines: list[str], own_address: str) -> Writing:
    trace = first_trace(lines)
    start = _first_sure_start(lines, own_address)
    if trace and trace.is_marker:
        start = min(start, trace.line)
    elif trace and not lines[trace.line].startswith(">"):
        if trace.line < start and (chosen := _chosen_by_link(lines[: trace.line + 1], own_address)):
            return chosen
        if not any(introduces_us(line, own_address) for line in lines[: trace.line]):
            return Writing([], None, None)  # Our text is here, and may start anywhere above.
    written = _above(lines, start, own_address) or _below(lines, own_address)
    return Writing(written, None, _quoted_key(lines, trace, own_address))


def _first_sure_start(lines: list[str], own_address: str) -> int:
    for number, line in enumerate(lines):
        if line.startswith(">") or introduces_us(line, own_address):
            return number
    return len(lines)


def _chosen_by_link(lines: list[str], own_address: str) -> Writing | None:
    """The last of the lines has a key."""
    *above, last = lines
    found = _KEY_LINE.search(last)
    if found is None:
        return None
    written = _own([*above, last[: found.start()].strip()], own_address)
    return Writing(written, found[1].lower(), None)


def _above(lines: list[str], start: int, own_address: str) -> list[str]:
    # The line at `start` is included, as it may be the end of a wrapped attribution.
    if start < len(lines) and own_address in lines[start].lower() and lines[start][0] != ">":
        return _own(lines[: start + 1], own_address)
    return _own(lines[:start], own_address, is_followed=start < len(lines))


def _below(lines: list[str], own_address: str) -> list[str]:
    """What follows one unbroken `>` quotation and an empty line, if none of it can be ours."""
    quoted = [number for number, line in enumerate(lines) if line.startswith(">")]
    if not quoted:
        return []
    first, last = quoted[0], quoted[-1]
    after = lines[last + 1 :]
    is_broken = any(line and not line.startswith(">") for line in lines[first:last])
    if is_broken or any(after[:1]) or first_trace(lines[:first] + after):
        return []
    return _own(after, own_address)


def _own(lines: list[str], own_address: str, *, is_followed: bool = False) -> list[str]:
    lines = without_footer(without_attribution(lines, own_address, is_followed=is_followed))
    return "\n\n".join(_paragraphs(lines)).splitlines()


def _paragraphs(lines: list[str]) -> list[str]:
    return ["\n".join(run) for has_text, run in groupby(lines, bool) if has_text]


def _quoted_key(lines: list[str], trace: Trace | None, own_address: str) -> str | None:
    """None if the marker is in a quotation within the quotation, and so from an older mail."""
    if trace is None or lines[trace.line].replace(" ", "").startswith(">>"):
        return None
    introductions = sum(own_address in text.lower() for text in _paragraphs(lines[: trace.line]))
    return trace.key if introductions <= 1 else None
