"""What a player can know about a move before making it."""

from collections.abc import Iterable
from enum import Enum, auto

from engine.events import AccountsSettled, Event
from engine.solvency import is_covered, is_doomed, is_safe, spare_cash
from engine.state import State


class Danger(Enum):
    """How near a player is to going out for want of money."""

    LIKELY = auto()
    """The mover could have made sure of paying, and now needs something that may not come."""
    CERTAIN = auto()
    """The mover had hope of paying, and now has none."""


def danger(before: State, after: State, events: Iterable[Event]) -> Danger | None:
    """What a move, as `apply` answered it, did to the mover's hope of paying this turn's expenses.

    The answer gives away nothing that the move drew or rolled.
    """
    seat = before.seat
    settled = (each for each in events if isinstance(each, AccountsSettled) and each.seat == seat)
    if accounts := next(settled, None):
        if not accounts.ledger.is_bankrupt or seat in after.finishers:
            return None
    elif is_safe(after, seat):
        return None
    elif not is_doomed(after, seat):
        return Danger.LIKELY if is_safe(before, seat) else None
    return None if is_doomed(before, seat) else Danger.CERTAIN


def costs_income(before: State, after: State) -> bool:
    """Whether a move, as `rehearse` left it, is to blame for income that the mover stands to lose.

    That is so if they are short of their expenses, with no sure way to earn the rest, and they
    either had one before or were less short.
    """
    seat = before.seat
    spare = spare_cash(after, seat)
    if spare >= 0 or is_covered(after, seat):
        return False
    return spare < spare_cash(before, seat) or is_covered(before, seat)
