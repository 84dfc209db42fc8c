"""Who is asking and what they are told, in terms that any front can show."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple, TypeAlias

from bot.table.wording.text import bold, tidy_name

MENU_SIZE = 25


class Stamp(NamedTuple):
    """What a control was made for. Without a revision, it works for the whole game."""

    game: int
    revision: int | None = None


@dataclass(frozen=True)
class Caller:
    guild_id: int
    channel_id: int
    user_id: int
    name: str
    is_moderator: bool = False
    top_channel_id: int | None = None
    """The channel itself or, for a thread, its parent."""
    stamp: Stamp | None = None
    """Set if the request came from a control."""
    is_sure: bool = False
    """They have been asked to confirm the request, and did."""

    @property
    def who(self) -> str:
        return bold(tidy_name(self.name))

    @property
    def as_moderator(self) -> str:
        return f"Moderator {self.who}"


class Tone(Enum):
    PLAIN = auto()
    MAIN = auto()
    DANGER = auto()


class Button(NamedTuple):
    label: str
    command: str
    """A verb from `controls`, then its argument."""
    tone: Tone = Tone.PLAIN
    enabled: bool = True


class Option(NamedTuple):
    """A line of a menu or of autocomplete. It is plain text, not Markdown."""

    label: str
    value: str
    detail: str = ""


class Menu(NamedTuple):
    placeholder: str
    verb: str
    """Takes the chosen option's value as its argument."""
    options: Sequence[Option]


Controls: TypeAlias = Sequence[Menu | Sequence[Button]]
"""Up to five rows."""


class Attachment(NamedTuple):
    name: str
    data: bytes
    alt: str


class Upload(NamedTuple):
    name: str
    size: int
    fetch: Callable[[], Awaitable[bytes]]

    async def read(self, most_bytes: int, in_words: str) -> bytes:
        """Its size is checked before a byte of it is fetched."""
        if self.size > most_bytes:
            raise Refusal(f"That file is over {in_words}, which is the most that I accept.")
        return await self.fetch()


@dataclass(frozen=True)
class Message:
    text: str
    controls: Controls = ()
    stamp: Stamp | None = None
    attachment: Attachment | None = None
    pings: tuple[int, ...] = ()
    is_quiet: bool = False
    """Its pings only mark it as unread, as those people have had their alert."""
    is_question: bool = False
    """The request is not carried out until the caller confirms it."""


class Refusal(Exception):
    """A request that changed nothing. The message says why, and what would work."""


class DamagedGame(Refusal):
    """A game whose saved board or position cannot be read. Its cause says why."""

    def __init__(self) -> None:
        super().__init__(
            "This game's saved data is damaged. The host can restore a backup, "
            "or a moderator can free the channel with `/admin end`."
        )


class OutOfDate(Refusal):
    """A control was made for a game or a position that is no longer on the table."""


class NotYourTurn(Refusal):
    """A move by anyone but the player who is due."""


def require_moderator(caller: Caller) -> None:
    if not caller.is_moderator:
        raise Refusal(
            "That is for moderators: members with Manage Server or the moderator role. "
            "Ask one of them."
        )
