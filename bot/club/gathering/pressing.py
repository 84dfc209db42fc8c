"""The request that each of its controls makes."""

from collections.abc import Awaitable

from bot.club.club import Club
from bot.club.gathering import queueing, rematching
from bot.club.gathering.controls import JoinQueue, LeaveQueue, ShowQueueForm, read_wishes
from bot.table.messages.controls import Control, Rematch
from bot.table.messages.message import Message
from bot.table.messages.people import Caller


def request(club: Club, caller: Caller, control: Control | None) -> Awaitable[Message] | None:
    match control:
        case Rematch():
            return rematching.rematch(club, caller)
        case ShowQueueForm(wishes):
            return queueing.show_form(read_wishes(wishes))
        case JoinQueue(wishes):
            return queueing.join(club, caller, read_wishes(wishes))
        case LeaveQueue():
            return queueing.leave(club, caller)
    return None
