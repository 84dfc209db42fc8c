"""The request that each of its controls makes."""

from collections.abc import Awaitable
from functools import partial

from bot.club.club import Club
from bot.club.record import choosing, listing
from bot.club.record.controls import JoinListed, ShowGames, ShowListed
from bot.table.messages.controls import Control, ShowBoard, ShowLog, ShowRace, ShowReview
from bot.table.messages.message import Message
from bot.table.messages.people import Caller
from bot.table.requests.pressing import press
from bot.table.requests.questions import position


def request(club: Club, caller: Caller, control: Control | None) -> Awaitable[Message] | None:
    table = club.table
    match control:
        case ShowGames(stage, page):
            return listing.games(table, caller, stage, page)
        case JoinListed(game):
            return listing.join(table, caller, game)
        case ShowListed(game):
            return choosing.about(table, caller, game, position.board)
        case ShowLog() | ShowBoard() | ShowRace() | ShowReview() if caller.stamp:
            return choosing.about(table, caller, caller.stamp.game, partial(press, control=control))
    return None
