"""Who answers a control: one of the club's subjects, or else the table."""

from bot.club.club import Club
from bot.club.gathering import pressing as gathering
from bot.club.leagues import pressing as leagues
from bot.club.record import pressing as record
from bot.table.messages.controls import Control
from bot.table.messages.message import Message
from bot.table.messages.people import Caller
from bot.table.requests import pressing as table


async def press(club: Club, caller: Caller, control: Control | None) -> Message:
    for subject in (gathering.request, record.request, leagues.request):
        if answer := subject(club, caller, control):
            return await answer
    return await table.press(club.table, caller, control)
