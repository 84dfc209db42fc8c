"""Finding and deleting what is stored about a person or a server."""

from collections.abc import Collection
from typing import NamedTuple

from msgspec import json
from msgspec.structs import replace
from sqlalchemy import CompoundSelect, String, cast, union
from sqlmodel import col, delete, func, or_, select, update
from sqlmodel.ext.asyncio.session import AsyncSession

from bot.storage.models import (
    BoardRow,
    GameRow,
    NoteRow,
    PersonRow,
    PlanRow,
    PostRow,
    ReviewRow,
    SandboxRow,
    SeatRow,
    StepRow,
)
from bot.table.messages.people import Person
from bot.table.messages.spans import Item, Mention, Name, Note, Span, Strong
from bot.table.model.clock import TurnClock
from bot.table.model.posts import read_words, write_words
from bot.table.model.proposals import Proposals
from bot.table.model.seats import Seats
from engine.computer import Level
from render import SeatColour

_SOMEONE = "Someone"


class Traces(NamedTuple):
    games: list[int]
    """Those that hold the person anywhere."""
    names: list[str]
    servers: int
    """How many hold their preferences."""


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
            for row in (SeatRow, StepRow, PlanRow, NoteRow, SandboxRow, PostRow)
        ),
        select(GameRow.id).where(in_the_game),
        select(PostRow.game_id).where(in_a_post),
    )
    games = await (await session.connection()).scalars(holders)
    names = await session.exec(select(SeatRow.name).where(SeatRow.person == stored))
    servers = await session.exec(select(func.count()).where(PersonRow.person == stored))
    return Traces(sorted(filter(None, games)), sorted(set(names)), servers.one())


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
    for row in (PlanRow, NoteRow, SandboxRow):
        await session.exec(delete(row).filter_by(game_id=game_id, person=stored))
    await session.exec(delete(PostRow).filter_by(game_id=game_id, destination=stored))
    for kept in (StepRow, PostRow):
        theirs = update(kept).filter_by(game_id=game_id, person=stored)
        await session.exec(theirs.values(person=None))

    names = [seat.name for seat in seats if seat.person == person]
    await redact_posts(session, person, names, game_id)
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


async def delete_preferences(session: AsyncSession, person: Person) -> None:
    await session.exec(delete(PersonRow).filter_by(person=str(person)))


async def server_contents(session: AsyncSession, server: int) -> tuple[list[int], int]:
    """Its games, and how many people have preferences there."""
    games = await session.exec(select(GameRow.id).where(GameRow.server_id == server))
    people = await session.exec(select(func.count()).where(PersonRow.server_id == server))
    return list(games), people.one()


async def delete_game(session: AsyncSession, game_id: int) -> None:
    await session.exec(select(GameRow.id).where(GameRow.id == game_id).with_for_update())
    for row in (PostRow, PlanRow, NoteRow, SandboxRow, ReviewRow, StepRow, SeatRow):
        await session.exec(delete(row).filter_by(game_id=game_id))
    await session.exec(delete(GameRow).filter_by(id=game_id))


async def delete_rest_of_server(session: AsyncSession, server: int) -> None:
    """A board goes too once no game is played on it."""
    await session.exec(delete(PersonRow).filter_by(server_id=server))
    await session.exec(delete(BoardRow).where(col(BoardRow.digest).not_in(select(GameRow.board))))
