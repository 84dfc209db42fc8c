"""What a front must provide, beyond threads, for the queue and for forums' tags."""

from typing import Protocol, runtime_checkable

from bot.club.threads import Threads
from bot.storage.kinds import Status
from bot.table.messages.people import Channel, Person
from bot.table.messages.refusals import Refusal

TAGS = {Status.LOBBY: "open", Status.RUNNING: "running", Status.OVER: "over"}


class NoTag(Refusal):
    """Its words say what to put right."""


@runtime_checkable
class Places(Threads, Protocol):
    async def is_seen_by(self, server: int, channel: Channel, person: Person) -> bool:
        """Now. The channel is not a thread."""

    def has_tags(self, server: int, forum: Channel) -> bool:
        """Whether it is a forum with any of `TAGS`, as far as is known without asking."""

    async def tag(self, post: Channel, name: str) -> None:
        """In place of the others of `TAGS`. Raises `NoTag`."""
