"""What a front must provide for games to get threads of their own."""

from typing import Protocol

from bot.table.messages.people import Channel
from bot.table.messages.refusals import Refusal


class NoThread(Refusal):
    """None can be opened there. Its words say what to put right."""


class Threads(Protocol):
    """A thread may be a forum's post. A passing fault raises `TryLater`."""

    front: str

    def serves(self, server: int) -> bool:
        """Whether this process, and no other, does that server's jobs."""

    def require_allowed(self, server: int, parent: Channel) -> None:
        """Raises `NoThread`, as far as that can be known without asking."""

    async def opened_as(self, server: int, parent: Channel, name: str) -> list[Channel]:
        """The threads of this name that the bot has opened there, and that are still in use."""

    async def open(self, server: int, parent: Channel, name: str) -> Channel:
        """Everyone who can see the parent can see it."""
