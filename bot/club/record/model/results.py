"""The results that ratings follow from, and the games whose results are still to be worked out."""

from collections.abc import Sequence
from datetime import datetime
from itertools import groupby
from typing import NamedTuple, TypeAlias

from sqlmodel import String, and_, cast, col, func, select
from sqlmodel.ext.asyncio.session import AsyncSession

from bot.storage.kinds import Status
from bot.storage.models import GameRow, SeatRow
from bot.table.messages.people import Caller
from bot.table.model.visibility import visible_to

Version: TypeAlias = tuple[int, int, str, int]
"""A finished game's id, then what differs whenever its result does."""

_INCOMPLETE = and_(col(GameRow.ending).is_(None), GameRow.status == Status.OVER)


class Result(NamedTuple):
    game: int
    ended_at: datetime
    places: dict[str, int]
    """Of the people who are rated for it, as they are stored."""


async def finished_games(session: AsyncSession, caller: Caller) -> tuple[list[Version], set[int]]:
    """All of the server's, in the order that they ended, and which of them the caller may see."""
    emptied = select(SeatRow.game_id, func.count()).where(
        col(SeatRow.person).is_(None), col(SeatRow.is_rated)
    )
    erased = dict((await session.exec(emptied.group_by(col(SeatRow.game_id)))).all())
    ended_at = col(GameRow.ended_at)
    query = (
        select(GameRow.id, GameRow.revision, cast(ended_at, String), visible_to(caller))
        .where(GameRow.server_id == caller.server, GameRow.status == Status.OVER)
        .where(ended_at.is_not(None), col(GameRow.ending).is_not(None))
        .order_by(ended_at, col(GameRow.id))
    )
    games = (await (await session.connection()).execute(query)).all()
    versions = [(game, revision, at, erased.get(game, 0)) for game, revision, at, _ in games]
    return versions, {game for game, _, _, is_seen in games if is_seen}


async def results_of(session: AsyncSession, games: Sequence[int]) -> list[Result]:
    """In the order that they ended, less those that rate fewer than two people."""
    query = (
        select(GameRow.id, GameRow.ended_at, SeatRow.person, SeatRow.place)
        .join(SeatRow)
        .where(col(GameRow.id).in_(games), col(SeatRow.is_rated))
        .order_by(col(GameRow.ended_at), col(GameRow.id), col(SeatRow.id))
    )
    results = (
        Result(game, at, {person: place for _, _, person, place in seats if person and place})
        for (game, at), seats in groupby(await session.exec(query), lambda row: (row[0], row[1]))
        if at
    )
    return [result for result in results if len(result.places) > 1]


async def servers_with_incomplete_results(session: AsyncSession, front: str) -> list[int]:
    query = select(GameRow.server_id).where(_INCOMPLETE, GameRow.front == front)
    return list(await session.exec(query.distinct()))


async def with_incomplete_results(session: AsyncSession, server: int) -> list[int]:
    query = select(GameRow.id).where(_INCOMPLETE, GameRow.server_id == server)
    return list(await session.exec(query.order_by(col(GameRow.id))))
