"""The queue. A person has at most one entry on each server."""

from collections.abc import Iterable

from sqlmodel import col, delete, select, update
from sqlmodel.ext.asyncio.session import AsyncSession

from bot.club.gathering.wishes import Entry, Pace, Wishes
from bot.storage.models import GameRow
from bot.storage.models.gathering import QueueRow
from bot.table.messages.people import Caller, Channel, Person, tidy_name


async def servers(session: AsyncSession, front: str) -> list[int]:
    query = select(QueueRow.server_id).where(QueueRow.front == front).distinct()
    return list(await session.exec(query))


async def entries(session: AsyncSession, server: int) -> list[Entry]:
    """Oldest first."""
    query = select(QueueRow).filter_by(server_id=server)
    rows = await session.exec(query.order_by(col(QueueRow.made_at), col(QueueRow.person)))
    return [_entry(row) for row in rows]


async def entry_of(session: AsyncSession, caller: Caller) -> Entry | None:
    row = await session.get(QueueRow, (caller.server, str(caller.person)))
    return _entry(row) if row else None


async def put(session: AsyncSession, entry: Entry) -> None:
    caller = entry.caller
    await withdraw(session, caller)
    row = QueueRow(
        server_id=caller.server,
        person=str(caller.person),
        name=tidy_name(caller.name),
        front=caller.channel.front,
        channel_id=caller.channel.id,
        top_channel_id=entry.home.id,
        is_private=bool(caller.is_private),
        counts=sorted(entry.wishes.counts),
        paces=sorted(entry.wishes.paces),
        made_at=entry.made_at,
    )
    session.add(row)


async def withdraw(session: AsyncSession, caller: Caller) -> bool:
    """Whether they had an entry."""
    return bool((await session.exec(delete(QueueRow).filter_by(**_key(caller)))).rowcount)


async def take(session: AsyncSession, entry: Entry) -> bool:
    """Remove it, unless it has been withdrawn or changed since it was read."""
    unchanged = delete(QueueRow).filter_by(**_key(entry.caller), made_at=entry.made_at)
    return bool((await session.exec(unchanged)).rowcount)


async def note_holdup_told(session: AsyncSession, told: Iterable[Entry]) -> None:
    for entry in told:
        its_row = update(QueueRow).filter_by(**_key(entry.caller))
        await session.exec(its_row.values(knows_of_holdup=True))


async def is_free(session: AsyncSession, channel: Channel) -> bool:
    holder = select(GameRow.id).where(GameRow.holds_channel == channel.id)
    return (await session.exec(holder)).first() is None


def _key(caller: Caller) -> dict[str, object]:
    return {"server_id": caller.server, "person": str(caller.person)}


def _entry(row: QueueRow) -> Entry:
    caller = Caller(
        Person.stored_as(row.person),
        row.name,
        row.server_id,
        Channel(row.front, row.channel_id),
        top_channel_id=row.top_channel_id,
        is_private=row.is_private,
    )
    wishes = Wishes(frozenset(row.counts), frozenset(map(Pace, row.paces)))
    return Entry(caller, wishes, row.made_at, row.knows_of_holdup)
