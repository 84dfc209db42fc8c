"""What has happened in one transaction, kept until the game is saved and it can be told."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from bot.storage.kinds import Decider
from bot.table.messages.people import Person
from bot.table.messages.proposals import GameSettings, Proposal
from bot.table.messages.spans import Span, Words, flat
from bot.table.model.history import Moment
from bot.table.model.news import News, Notice
from engine import State
from engine.events import Event


class Said(NamedTuple):
    line: tuple[Span, ...]


class Stepped(NamedTuple):
    revision: int
    events: Sequence[Event]
    decider: Decider


class Sealed(NamedTuple):
    fingerprint: str


class SetUpShared(NamedTuple):
    fingerprint: str


class SettingsChanged(NamedTuple):
    changes: GameSettings


class Ended(NamedTuple):
    state: State
    secret: str


class Pictured(NamedTuple):
    occasion: str
    moment: Moment
    shows_changes: bool = True


Entry: TypeAlias = Said | Stepped | Sealed | SetUpShared | SettingsChanged | Ended | Pictured


class Journal:
    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self.notices: list[Notice] = []
        self.needs_prompt = False
        self.alerts_who_is_due = False

    def add(self, entry: Entry) -> None:
        self.entries.append(entry)

    def say(self, *words: Words) -> None:
        """A line for the channel, which alerts nobody."""
        self.add(Said(flat(words)))

    def report(self, news: News, *about: Person | None, proposal: Proposal | None = None) -> None:
        """Something that those whom it concerns must be alerted to."""
        self.notices.append(Notice(news, tuple(filter(None, about)), proposal))

    def prompt(self, *, with_an_alert: bool = True) -> None:
        """Finish by replacing the game's prompt."""
        self.needs_prompt = True
        self.alerts_who_is_due |= with_an_alert
