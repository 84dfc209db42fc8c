"""What somebody in the queue would accept: numbers of players, paces and boards."""

from datetime import timedelta
from enum import StrEnum
from typing import NamedTuple

from bot.times import spoken
from engine import shipped_board
from engine.game import PLAYER_COUNTS
from engine.text import listed

STANDARD = "everest"
BOARDS = (STANDARD, "ridges")
"""The full-size shipped boards. People who all accept both get the first."""

_NO_BOARD = "no-board"


class Pace(StrEnum):
    FAST = "fast"
    STEADY = "steady"
    RELAXED = "relaxed"


DEADLINES = {
    Pace.FAST: timedelta(hours=12),
    Pace.STEADY: timedelta(days=2),
    Pace.RELAXED: timedelta(),
}


class Wishes(NamedTuple):
    counts: frozenset[int] = frozenset(PLAYER_COUNTS)
    paces: frozenset[Pace] = frozenset(Pace)
    boards: frozenset[str] = frozenset([STANDARD])


def write_wishes(wishes: Wishes) -> str:
    boards = [] if wishes.boards == {STANDARD} else sorted(wishes.boards) or [_NO_BOARD]
    return " ".join([*map(str, sorted(wishes.counts)), *sorted(wishes.paces), *boards])


def read_wishes(text: str) -> Wishes:
    """Read a control's wishes. One that says nothing of boards means the standard one."""
    words = text.split()
    counts = frozenset(int(word) for word in words if word.isdecimal())
    paces = frozenset(pace for pace in Pace if pace in words)
    boards = frozenset(BOARDS).intersection(words)
    return Wishes(counts, paces, boards) if boards or _NO_BOARD in words else Wishes(counts, paces)


def in_words(wishes: Wishes) -> str:
    counts = listed([str(count) for count in sorted(wishes.counts)], "or")
    paces = [pace for pace in Pace if pace in wishes.paces]
    speed = "any" if len(paces) == len(Pace) else f"a {listed(paces, 'or')}"
    return f"{counts} players at {speed} pace{on_boards(wishes.boards)}"


def on_boards(boards: frozenset[str]) -> str:
    """Name the boards at the end of a sentence, unless it is only the standard one."""
    if boards == {STANDARD}:
        return ""
    names = listed([shipped_board(each).name for each in BOARDS if each in boards], "or")
    return f", on the board {names}" if len(boards) == 1 else f", on either board ({names})"


def time_allowed(pace: Pace) -> str:
    return f"{spoken(DEADLINES[pace])} for each decision" if DEADLINES[pace] else "no deadline"
