"""What a game's creator may ask for as they open it."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.table.messages.people import Newcomer
from bot.table.messages.proposals import GameSettings


class Terms(NamedTuple):
    title: str | None = None
    guests: Sequence[Newcomer] = ()
    """They are invited, not seated."""
    settings: GameSettings = GameSettings()
    starts_with: int | None = None
    """The number of players at which it starts by itself."""
    creator_plays: bool = True
