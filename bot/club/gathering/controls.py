"""The queue's buttons. Each carries the whole form, so that nothing is kept until it is sent."""

from bot.club.gathering.wishes import Pace, Wishes
from bot.table.messages.controls import Control, Scope


class ShowQueueForm(Control, frozen=True):
    form, scope = "queue-form {wishes}", Scope.ANYWHERE
    wishes: str = ""


class JoinQueue(Control, frozen=True):
    form, scope = "queue-join {wishes}", Scope.ANYWHERE
    wishes: str


class LeaveQueue(Control, frozen=True):
    form, scope = "queue-leave", Scope.ANYWHERE


def write_wishes(wishes: Wishes) -> str:
    return " ".join([*map(str, sorted(wishes.counts)), *sorted(wishes.paces)])


def read_wishes(text: str) -> Wishes:
    words = text.split()
    counts = frozenset(int(word) for word in words if word.isdecimal())
    return Wishes(counts, frozenset(pace for pace in Pace if pace in words))
