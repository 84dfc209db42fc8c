"""The one rule of who may learn of a game. `model/visibility.py` puts it to the database."""

from typing import NamedTuple


class Sight(NamedTuple):
    """Which of a server's channels one person can see, as far as their front knows."""

    channels: frozenset[int] = frozenset()
    """Those that they can see, with any threads that they are known to see."""
    managed: frozenset[int] = frozenset()
    """Those in which they see even the private threads."""
    hidden: frozenset[int] = frozenset()
    """The channels and threads that are known to be closed to them."""
    is_total: bool = False

    def sees(
        self,
        channel_id: int,
        top_channel_id: int | None,
        is_private: bool | None,
        *,
        is_player: bool = False,
    ) -> bool:
        """A thread that may be private counts as private.

        Nobody can say who is in a private thread or was in a deleted channel, so a game's players
        see it unless it is known to be closed to them.
        """
        return (
            self.is_total
            or channel_id in self.channels
            or top_channel_id in (self.channels if is_private is False else self.managed)
            or (is_player and self.hidden.isdisjoint((channel_id, top_channel_id)))
        )
