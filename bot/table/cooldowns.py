"""Keeping one person from using up everyone's processor time."""

from datetime import datetime, timedelta
from enum import Enum
from math import ceil

from bot.table.messages.people import Person
from bot.table.messages.refusals import Refusal
from engine.text import counted

WINDOW = timedelta(minutes=1)


class Effort(Enum):
    """A kind of costly request, and how many one person may make in a window."""

    PREVIEW = ("previews", 60)
    LIST = ("lists of games", 30)
    PICTURE = ("boards", 20)
    HINT = ("hints", 10)
    NEW_GAME = ("new games", 10)
    RECORD = ("exports, imports, statistics and erasures", 10)
    REPLAY = ("replays", 2)
    REVIEW = ("reviews", 2)


class Cooldowns:
    def __init__(self) -> None:
        self.enabled = True
        self._recent: dict[tuple[Person, Effort], list[datetime]] = {}

    def spend(self, person: Person, effort: Effort, now: datetime) -> None:
        if not self.enabled:
            return
        self._recent = {key: uses for key, uses in self._recent.items() if now - uses[-1] < WINDOW}
        uses = [use for use in self._recent.get((person, effort), ()) if now - use < WINDOW]
        what, most = effort.value
        if len(uses) >= most:
            wait = counted(ceil((uses[0] + WINDOW - now).total_seconds()), "second")
            raise Refusal(f"That is a lot of {what} for one minute. Try again in {wait}.")
        self._recent[person, effort] = [*uses, now]
