"""The request that each of its controls makes."""

from collections.abc import Awaitable

from bot.club.club import Club
from bot.table.messages.controls import Control
from bot.table.messages.message import Message
from bot.table.messages.people import Caller


def request(club: Club, caller: Caller, control: Control | None) -> Awaitable[Message] | None:
    return None
