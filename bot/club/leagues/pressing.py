"""The request that each of its controls makes."""

from collections.abc import Awaitable

from bot.club.club import Club
from bot.club.leagues import controls, requests
from bot.table.messages.controls import Control
from bot.table.messages.message import Message
from bot.table.messages.people import Caller


def request(club: Club, caller: Caller, control: Control | None) -> Awaitable[Message] | None:
    match control:
        case controls.JoinLeague(league):
            return requests.join(club, caller, league)
        case controls.LeaveLeague(league):
            return requests.leave(club, caller, league)
        case controls.ShowStandings(league):
            return requests.standings(club, caller, league)
        case controls.EndLeague(league, "now"):
            return requests.end_now(club, caller, league)
        case controls.EndLeague(league):
            return requests.end_after_round(club, caller, league)
    return None
