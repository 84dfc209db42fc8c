"""Which game is the rematch of which."""

from sqlmodel import col, select
from sqlmodel.ext.asyncio.session import AsyncSession

from bot.storage.kinds import Status
from bot.storage.models import GameRow
from bot.storage.models.gathering import RematchRow
from bot.storage.models.leagues import LeagueTableRow


async def rematch_of(session: AsyncSession, game_id: int) -> int | None:
    """One that was called off does not count."""
    query = (
        select(GameRow.id)
        .join(RematchRow, col(RematchRow.rematch_id) == GameRow.id)
        .where(RematchRow.game_id == game_id, GameRow.status != Status.CANCELLED)
    )
    return (await session.exec(query)).first()


async def is_in_a_league(session: AsyncSession, game_id: int) -> bool:
    return await session.scalar(select(LeagueTableRow).filter_by(game_id=game_id)) is not None


async def record(session: AsyncSession, game_id: int, rematch_id: int) -> None:
    await session.merge(RematchRow(game_id=game_id, rematch_id=rematch_id))
