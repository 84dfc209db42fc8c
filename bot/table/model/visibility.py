"""`Sight.sees`, as a condition on games."""

from sqlalchemy import ColumnElement
from sqlmodel import and_, case, col, false, func, or_, select
from sqlmodel.ext.asyncio.session import AsyncSession

from bot.storage.models import GameRow, SeatRow
from bot.table.messages.people import Caller
from bot.table.messages.refusals import Refusal
from bot.table.messages.spans import Command

_NO_CHANNEL = -1
"""NULL would be neither in a list nor out of it."""


class NoSuchGame(Refusal):
    """The same for a game that is hidden as for one that never was."""

    def __init__(self) -> None:
        super().__init__("I cannot find that game. ", Command("games"), " lists those you can see.")


async def require_visible(session: AsyncSession, caller: Caller, game_id: int) -> None:
    found = select(GameRow.id).where(GameRow.id == game_id, GameRow.server_id == caller.server)
    # Nearly every game that is asked for is in the caller's channel, which takes no looking around.
    here = found.where(GameRow.channel_id == caller.channel.id)
    if not (await session.scalar(here) or await session.scalar(found.where(visible_to(caller)))):
        raise NoSuchGame


def visible_to(caller: Caller) -> ColumnElement[bool]:
    """The games on their server that they may learn of."""
    sight, on_their_server = caller.sight(), col(GameRow.server_id) == caller.server
    if sight.is_total:
        return on_their_server
    channel = col(GameRow.channel_id)
    top = func.coalesce(GameRow.top_channel_id, _NO_CHANNEL)
    is_public = col(GameRow.is_private) == false()
    under_a_seen_channel = case((is_public, top.in_(sight.channels)), else_=top.in_(sight.managed))
    played = select(SeatRow.game_id).where(SeatRow.person == str(caller.person)).correlate(None)
    is_theirs = and_(
        col(GameRow.id).in_(played), channel.not_in(sight.hidden), top.not_in(sight.hidden)
    )
    return and_(on_their_server, or_(under_a_seen_channel, channel.in_(sight.channels), is_theirs))
