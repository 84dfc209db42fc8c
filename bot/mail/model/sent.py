"""What each mail that we sent was about, found by its key."""

from typing import NamedTuple

from sqlmodel import select
from sqlmodel.ext.asyncio.session import AsyncSession

from bot.mail.keys import new_key
from bot.storage.models.mail import KeyRow


class Sent(NamedTuple):
    contact_id: int
    game_id: int | None = None
    revision: int | None = None
    tenure: int | None = None
    """Of the seat that it was sent to."""
    question: str | None = None
    """The control that a reply of "yes" presses."""


async def key_for(session: AsyncSession, sent: Sent, nonce: str) -> str:
    """A post that is sent again has the same key, unless the game has moved on meanwhile."""
    columns = {**sent._asdict(), "nonce": nonce}
    if not (row := (await session.exec(select(KeyRow).filter_by(**columns))).first()):
        session.add(row := KeyRow(key=new_key(), **columns))
    return row.key


async def sent_with(session: AsyncSession, key: str) -> Sent | None:
    row = await session.get(KeyRow, key)
    return Sent(*(getattr(row, name) for name in Sent._fields)) if row else None
