"""The ways in which a database is connected to."""

from enum import Enum, auto

LOCK_PATIENCE_SECONDS = 2
"""How long a player's command waits for a lock before it is refused."""


class Access(Enum):
    SERVE = auto()
    """Many short transactions, which read unless they have the `writing` execution option."""
    INSPECT = auto()
    """One snapshot, which changes nothing."""
    OVERHAUL = auto()
    """One long transaction that may change the tables themselves. Two of them take turns."""
