"""How the table says no."""

from collections.abc import Iterator
from contextlib import contextmanager

from bot.table.messages.people import Caller
from bot.table.messages.spans import Command, Words, flat, plain
from engine import IllegalAction


class Refusal(Exception):
    """A request that changed nothing. Its words say why, and what would work."""

    def __init__(self, *words: Words) -> None:
        self.words = flat(words)
        super().__init__(plain(self.words))


class DamagedGame(Refusal):
    """A game whose saved board or position cannot be read. Its cause says why."""

    def __init__(self) -> None:
        super().__init__(
            "This game's saved data is damaged. The host can restore a backup, ",
            ("or a moderator can free the channel with ", Command("admin end"), "."),
        )


class OutOfDate(Refusal):
    """A control was made for a game or a position that is no longer on the table."""


class NotYourTurn(Refusal):
    """A move by anyone but the player who is due."""


@contextmanager
def refusing_if_illegal() -> Iterator[None]:
    try:
        yield
    except IllegalAction as illegal:
        raise Refusal(illegal.message) from illegal


def require_moderator(caller: Caller) -> None:
    if not caller.is_moderator:
        raise Refusal(
            "That is for moderators: members with Manage Server or the moderator role. "
            "Ask one of them."
        )
