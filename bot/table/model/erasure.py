"""Finding and deleting what is stored about a person or a server."""

from collections.abc import Collection
from typing import NamedTuple

from msgspec import json
from msgspec.structs import replace
from sqlalchemy import CompoundSelect, String, cast, union
from sqlmodel import col, delete, func, or_, select, update
from sqlmodel.ext.asyncio.session import AsyncSession

from bot.storage.kinds import Status
from bot.storage.models import (
    BoardRow,
    GameRow,
    NoteRow,
    PersonRow,
    PlanRow,
    PostRow,
    ReviewRow,
    Row,
    SandboxRow,
    SeatRow,
    StepRow,
)
from bot.storage.models.drafts import DraftRow
from bot.storage.models.gathering import InvitationRow, LobbyRow, QueueRow
from bot.storage.models.leagues import LeagueRow, LeagueTableRow, MemberRow
from bot.storage.models.mail import ContactRow, KeyRow
from bot.table.messages.people import Person
from bot.table.messages.spans import Item, Mention, Name, Note, Span, Strong
from bot.table.model.clock import TurnClock
from bot.table.model.mailbox import HAS_A_SEAT
from bot.table.model.posts import read_words, write_words
from bot.table.model.proposals import Proposals
from bot.table.model.seats import Seats
from engine.computer import Level
from render import SeatColour

_SOMEONE = "Someone"
_PERSONAL = (PlanRow, NoteRow, SandboxRow, InvitationRow, DraftRow)
"""Each row is one person's, in one game."""


class Traces(NamedTuple):
    games: list[int]
    """Those that hold the person anywhere."""
    names: list[str]
    servers: int
    """How many hold their preferences."""
    entries: int
    """In leagues and queues."""


class Contents(NamedTuple):
    games: list[int]
    members: int
    """How many have preferences there."""
    leagues: int
    queueing: int


async def traces_of(session: AsyncSession, person: Person) -> Traces:
    stored = str(person)
    in_the_game = or_(
        GameRow.creator == stored,
        GameRow.due_person == stored,
        cast(col(GameRow.proposals), String).contains(f'"{stored}"', autoescape=True),
    )
    in_a_post = col(PostRow.spans).contains(json.encode(person).decode(), autoescape=True)
    holders: CompoundSelect[int | None] = union(
        *(
            select(row.game_id).where(row.person == stored)
            for row in (SeatRow, StepRow, PostRow, LobbyRow, *_PERSONAL)
        ),
        select(GameRow.id).where(in_the_game),
        select(PostRow.game_id).where(in_a_post),
    )
    games = await (await session.connection()).scalars(holders)
    names = await session.exec(select(SeatRow.name).where(SeatRow.person == stored))
    servers = await _count(session, PersonRow, person=stored)
    entries = [await _count(session, row, person=stored) for row in (MemberRow, QueueRow)]
    return Traces(sorted(filter(None, games)), sorted(set(names)), servers, sum(entries))


async def scrub(session: AsyncSession, game_id: int, person: Person, *, seat_too: bool) -> None:
    """It needs no snapshot, so it works on a damaged game too."""
    game = await session.get_one(GameRow, game_id, with_for_update=True)
    rows = await session.exec(select(SeatRow).filter_by(game_id=game_id).order_by(col(SeatRow.id)))
    seats = Seats(session, game, list(rows))
    if seats.creator == person:
        seats.succeed_creator()
    TurnClock(game, game.created_at).forget(person)
    Proposals(game).forget(person)

    stored = str(person)
    for row in _PERSONAL:
        await session.exec(delete(row).filter_by(game_id=game_id, person=stored))
    await session.exec(delete(PostRow).filter_by(game_id=game_id, destination=stored))
    for kept in (StepRow, PostRow):
        theirs = update(kept).filter_by(game_id=game_id, person=stored)
        await session.exec(theirs.values(person=None))

    names = [seat.name for seat in seats if seat.person == person]
    await redact_posts(session, person, names, game_id)
    if seat_too:
        lobby = update(LobbyRow).filter_by(game_id=game_id, person=stored)
        await session.exec(lobby.values(person=None, name=None))
    if seat_too and (number := seats.number_of(person)) is not None:
        seats.give_to_computer(number, Level.NORMAL)


async def redact_posts(
    session: AsyncSession, person: Person, names: Collection[str], game_id: int | None = None
) -> None:
    """The posts stay, as they tell of others too. Those from older releases hold only names."""
    known_as = {*names, *(f"{name} ({colour})" for name in names for colour in SeatColour)}

    def redacted(span: Span) -> Span:
        match span:
            case Note() | Item():
                return replace(span, spans=tuple(map(redacted, span.spans)))
            case Name() | Mention() if span.person == person:
                return _SOMEONE
            case Strong(text) if text in known_as:
                return _SOMEONE
        return span

    posts = select(PostRow) if game_id is None else select(PostRow).filter_by(game_id=game_id)
    for post in await session.exec(posts.with_for_update()):
        post.spans = write_words(map(redacted, read_words(post.spans)))


async def delete_rest_of_person(session: AsyncSession, person: Person) -> None:
    """A league keeps a nameless member, whom others have played against."""
    for row in (PersonRow, QueueRow):
        await session.exec(delete(row).filter_by(person=str(person)))
    await session.exec(delete(PostRow).filter_by(destination=str(person)))
    if person.is_by_post:
        await session.exec(delete(ContactRow).filter_by(id=int(person.id)))
    members = update(MemberRow).filter_by(person=str(person))
    await session.exec(members.values(person=None, name=_SOMEONE, has_left=True))


async def server_contents(session: AsyncSession, server: int) -> Contents:
    games = await session.exec(select(GameRow.id).where(GameRow.server_id == server))
    counts = [await _count(session, r, server_id=server) for r in (PersonRow, LeagueRow, QueueRow)]
    return Contents(list(games), *counts)


async def stop_leagues(session: AsyncSession, server: int) -> None:
    """Otherwise a running bot would open new games as the old ones were deleted."""
    await session.exec(
        update(LeagueRow).filter_by(server_id=server).values(status=Status.CANCELLED)
    )


async def delete_game(session: AsyncSession, game_id: int) -> None:
    await session.exec(select(GameRow.id).where(GameRow.id == game_id).with_for_update())
    await _delete_addresses_only_in(session, game_id)
    for row in (*_PERSONAL, LeagueTableRow, PostRow, ReviewRow, StepRow, SeatRow):
        await session.exec(delete(row).filter_by(game_id=game_id))
    await session.exec(delete(GameRow).filter_by(id=game_id))


async def delete_rest_of_server(session: AsyncSession, server: int) -> None:
    """A board goes too once no game is played on it."""
    leagues = select(LeagueRow.id).where(LeagueRow.server_id == server)
    for part in (LeagueTableRow, MemberRow):
        await session.exec(delete(part).where(col(part.league_id).in_(leagues)))
    for row in (LeagueRow, QueueRow, PostRow, PersonRow):
        await session.exec(delete(row).filter_by(server_id=server))
    await session.exec(delete(BoardRow).where(col(BoardRow.digest).not_in(select(GameRow.board))))


async def _delete_addresses_only_in(session: AsyncSession, game_id: int) -> None:
    written_to = col(ContactRow.id).in_(select(KeyRow.contact_id).filter_by(game_id=game_id))
    here = col(SeatRow.game_id) == game_id
    was_in_it = or_(written_to, HAS_A_SEAT.where(here))
    await session.exec(delete(ContactRow).where(was_in_it, ~HAS_A_SEAT.where(~here)))


async def _count(session: AsyncSession, table: type[Row], **columns: object) -> int:
    return (await session.exec(select(func.count()).select_from(table).filter_by(**columns))).one()
