"""One kind of work that the club does between requests."""

from collections.abc import Awaitable, Callable, Iterable
from typing import NamedTuple

from bot.table.model.game import Game


class Duty(NamedTuple):
    """It is done for one id at a time, such as a server's or a game's, and may be done again."""

    work: Callable[[int], Awaitable[None]]
    find: Callable[[], Awaitable[Iterable[int]]]
    """The ids that it is due for in this process. This is asked twice a minute."""
    set_off_by: Callable[[Game], int | None] = lambda _: None
    """The id that it is due for at once, now that this game has been saved."""
    name: str = ""
    """What a request may call for it by."""
