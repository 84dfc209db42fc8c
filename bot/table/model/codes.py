"""Join codes, which let somebody take a seat by mail."""

import secrets
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlmodel import select
from sqlmodel.ext.asyncio.session import AsyncSession

from bot.storage.kinds import Status
from bot.storage.models.mail import JoinCodeRow
from bot.table.model.game import Game

LIFETIME = timedelta(days=7)
MOST_ANSWERS = 20
"""A From line can be forged, so a code that got out must not have us write to just anyone."""

_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"
_LENGTH = 10


class Offer(NamedTuple):
    game_id: int
    seat: int | None
    """None for any free seat in the lobby."""
    tenure: int | None

    def stands_in(self, game: Game) -> bool:
        if self.seat is None:
            return game.status is Status.LOBBY
        is_playing = game.status is Status.RUNNING and not game.state.players[self.seat].out
        return is_playing and game.seats[self.seat].tenure == self.tenure


async def code_for(game: Game, seat: int | None) -> str:
    """Asking again gives the same code, and a new lease of life."""
    offer = Offer(game.id, seat, None if seat is None else game.seats[seat].tenure)
    alike = select(JoinCodeRow).filter_by(**offer._asdict())
    row = (await game.session.exec(alike.where(JoinCodeRow.answers < MOST_ANSWERS))).first()
    if row is None:
        code = "".join(secrets.choice(_LETTERS) for _ in range(_LENGTH))
        row = JoinCodeRow(code=code, **offer._asdict())
    row.expires_at = game.now + LIFETIME
    game.session.add(row)
    return row.code


async def offer_of(session: AsyncSession, code: str, now: datetime) -> Offer | None:
    row = await session.get(JoinCodeRow, code.upper())
    return Offer(row.game_id, row.seat, row.tenure) if row and row.expires_at > now else None


async def count_answer(session: AsyncSession, code: str) -> bool:
    """Whether the code may draw one more."""
    row = await session.get(JoinCodeRow, code.upper(), with_for_update=True)
    if row is None or row.answers >= MOST_ANSWERS:
        return False
    row.answers += 1
    return True
