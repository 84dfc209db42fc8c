"""Which games' posts may be tagged wrongly. The cost does not grow with the games that are over."""

from typing import Any, NamedTuple

from sqlalchemy import ColumnElement
from sqlmodel import col, delete, select
from sqlmodel.ext.asyncio.session import AsyncSession

from bot.storage.kinds import Status
from bot.storage.models import GameRow
from bot.storage.models.gathering import TagRow
from bot.table.messages.people import Channel


class Post(NamedTuple):
    server: int
    forum: Channel
    channel: Channel
    game_id: int
    status: Status
    was_refused: bool


async def out_of_date(session: AsyncSession, front: str) -> list[Post]:
    """Every thread may be a forum's post, for all that is known here."""
    tagged = select(TagRow.game_id)
    untagged = col(GameRow.holds_channel).is_not(None) & col(GameRow.id).not_in(tagged)
    moved_on = col(GameRow.id).in_(tagged) & (col(TagRow.status) != GameRow.status)
    return [*await _posts(session, front, untagged), *await _posts(session, front, moved_on)]


async def as_it_stands(session: AsyncSession, channel: Channel) -> Post | None:
    """With the game that holds it or else, as over, its latest."""
    posts = await _posts(session, channel.front, col(GameRow.channel_id) == channel.id)
    live = (post for post in posts if post.status in (Status.LOBBY, Status.RUNNING))
    return next(live, posts[-1]._replace(status=Status.OVER)) if posts else None


async def record(session: AsyncSession, post: Post) -> None:
    here = select(GameRow.id).filter_by(front=post.channel.front, channel_id=post.channel.id)
    await session.exec(delete(TagRow).where(col(TagRow.game_id).in_(here)))
    if post.status is not Status.OVER:
        session.add(TagRow(game_id=post.game_id, status=post.status, was_refused=post.was_refused))


async def _posts(session: AsyncSession, front: str, which: ColumnElement[bool]) -> list[Post]:
    names = ("server_id", "top_channel_id", "channel_id", "id", "status")
    columns: list[Any] = [*(getattr(GameRow, name) for name in names), TagRow.was_refused]
    query = (
        select(*columns)
        .outerjoin(TagRow)
        .where(which, GameRow.front == front, col(GameRow.top_channel_id) != GameRow.channel_id)
        .order_by(col(GameRow.id))
    )
    return [
        Post(server, Channel(front, forum), Channel(front, post), game_id, status, bool(refused))
        for server, forum, post, game_id, status, refused in await session.exec(query)
    ]
