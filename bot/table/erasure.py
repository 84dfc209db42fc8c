"""Erasing a person, whose games are left to the others, or a whole server."""

import asyncio
from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import String, cast, union
from sqlmodel import col, delete, func, or_, select, update
from sqlmodel.ext.asyncio.session import AsyncSession

from bot.storage import sqlite
from bot.storage.models import (
    BoardRow,
    GameRow,
    NoteRow,
    PersonRow,
    PlanRow,
    PostRow,
    SeatRow,
    Status,
    StepRow,
)
from bot.table.game import Game
from bot.table.messages import DamagedGame
from bot.table.news import News
from bot.table.seats import computer_name, hand_over, unseat
from bot.table.table import NEW_GAMES, Table
from bot.table.wording.text import bold, escape, mention, tidy_name
from engine.computer import Level
from render import SeatColour

NOBODY = 0
"""The creator of a game that has no people left. None would mean that it never had any."""

_SOMEONE = "Someone"


class Traces(NamedTuple):
    games: list[int]
    """Those that hold the person's id anywhere."""
    names: list[str]
    servers: int
    """How many hold their wishes about reminders."""


async def traces_of(table: Table, user_id: int) -> Traces:
    async with table.database.reading() as session:
        games = await _games_holding(session, user_id)
        names = await session.exec(select(SeatRow.name).where(SeatRow.user_id == user_id))
        wishes = await session.exec(select(PersonRow).where(PersonRow.user_id == user_id))
        return Traces(games, sorted(set(names)), len(wishes.all()))


async def erase(
    table: Table, user_id: int, other_names: Collection[str] = (), *, rewrite_file: bool = True
) -> None:
    """A game at a time, so the bot may be running, and an erasure cut short can be run again.

    An unsent post may name a person who has no seat to link that name to: hence `other_names`.
    """
    for game_id in (await traces_of(table, user_id)).games:
        await _erase_from_game(table, game_id, user_id)
    async with table.database.writing() as session:
        await session.exec(delete(PersonRow).where(col(PersonRow.user_id) == user_id))
        for name in map(tidy_name, other_names):
            naming = select(PostRow).where(
                col(PostRow.text).contains(escape(name), autoescape=True)
            )
            for post in await session.exec(naming.with_for_update()):
                _redact(post, user_id, [name])
    if rewrite_file:
        await _wipe_deleted_bytes(table)


async def rows_of_server(table: Table, guild_id: int) -> tuple[int, int]:
    """How many games it has, and how many people with settings."""
    async with table.database.reading() as session:
        games = await session.exec(select(func.count()).where(GameRow.guild_id == guild_id))
        people = await session.exec(select(func.count()).where(PersonRow.guild_id == guild_id))
        return games.one(), people.one()


async def erase_server(table: Table, guild_id: int) -> None:
    """A game at a time, like `erase`. A board goes too once no game is played on it."""
    async with table.database.reading() as session:
        games = list(await session.exec(select(GameRow.id).where(GameRow.guild_id == guild_id)))
    for game_id in games:
        async with table.database.writing() as session:
            await session.exec(select(GameRow.id).where(GameRow.id == game_id).with_for_update())
            for row in (PostRow, PlanRow, NoteRow, StepRow, SeatRow):
                await session.exec(delete(row).where(col(row.game_id) == game_id))
            await session.exec(delete(GameRow).where(col(GameRow.id) == game_id))
    async with table.database.writing(queue=NEW_GAMES) as session:
        await session.exec(delete(PersonRow).where(col(PersonRow.guild_id) == guild_id))
        await session.exec(
            delete(BoardRow).where(col(BoardRow.digest).not_in(select(GameRow.board)))
        )
    await _wipe_deleted_bytes(table)


async def _wipe_deleted_bytes(table: Table) -> None:
    """It writes a SQLite file afresh and holds up every game meanwhile, so only a host may ask."""
    if table.database.file:
        await asyncio.to_thread(sqlite.wipe_free_space, table.database.file)


async def _games_holding(session: AsyncSession, user_id: int) -> list[int]:
    in_a_json_list = rf"[\[ ]{user_id}[,\]]"
    holders = union(
        *(
            select(row.game_id).where(row.user_id == user_id)
            for row in (SeatRow, StepRow, PlanRow, NoteRow)
        ),
        select(GameRow.id).where(
            or_(
                GameRow.creator_id == user_id,
                GameRow.due_user_id == user_id,
                cast(col(GameRow.motions), String).regexp_match(in_a_json_list),
            )
        ),
        select(PostRow.game_id).where(
            or_(
                col(PostRow.text).contains(mention(user_id)),
                cast(col(PostRow.mentions), String).regexp_match(in_a_json_list),
            )
        ),
    )
    return sorted(await (await session.connection()).scalars(holders))


async def _erase_from_game(table: Table, game_id: int, user_id: int) -> None:
    try:
        async with table.open(game_id) as game:
            if game.row.status is Status.LOBBY and game.row.creator_id == user_id:
                game.report(News.LOBBY_INHERITED)
            await _scrub(game.session, game.row, user_id)
            if (number := game.seat_of(user_id)) is not None:
                await _vacate(game, number)
    except DamagedGame:
        async with table.database.writing() as session:
            await _scrub(
                session, await session.get_one(GameRow, game_id, with_for_update=True), user_id
            )
            for seat in await _seats(session, game_id):
                if seat.user_id == user_id:
                    hand_over(seat, _SOMEONE, computer=Level.NORMAL)


async def _scrub(session: AsyncSession, game: GameRow, user_id: int) -> None:
    """All but the seat. It needs no snapshot, so it works on a damaged game too."""
    seats = await _seats(session, game.id)
    if game.creator_id == user_id:
        others = (seat.user_id for seat in seats if seat.user_id not in (None, user_id))
        game.creator_id = next(others, NOBODY)
    if game.due_user_id == user_id:
        game.due_user_id = None
    game.motions = {
        motion: rest
        for motion, ayes in game.motions.items()
        if (rest := [each for each in ayes if each != user_id])
    }

    for row in (PlanRow, NoteRow):
        theirs = (col(row.game_id) == game.id, col(row.user_id) == user_id)
        await session.exec(delete(row).where(*theirs))
    theirs = (col(StepRow.game_id) == game.id, col(StepRow.user_id) == user_id)
    await session.exec(update(StepRow).where(*theirs).values(user_id=None))

    names = [seat.name for seat in seats if seat.user_id == user_id]
    posts = select(PostRow).where(PostRow.game_id == game.id).with_for_update()
    for post in await session.exec(posts):
        _redact(post, user_id, names)


async def _vacate(game: Game, number: int) -> None:
    seat = game.seats[number]
    if game.row.status is Status.LOBBY:
        game.story.say(f"The {seat.colour} player leaves.")
        await unseat(game, number)
        return
    # Even in a game that is over, or a seat that is out: an undo could bring either back.
    hand_over(seat, computer_name(game), computer=Level.NORMAL)
    if game.row.status is Status.RUNNING and not game.state.players[number].out:
        game.story.say(
            f"The {seat.colour} player has left. {game.who(number)}, a computer, takes the seat."
        )
        if number == game.state.due:
            game.ask_afresh()


def _redact(post: PostRow, user_id: int, names: Collection[str]) -> None:
    """The post itself stays, as it tells of the others' moves too."""
    with_colours = (f"{name} ({colour})" for name in names for colour in SeatColour)
    for trace in (mention(user_id), *map(bold, (*names, *with_colours))):
        post.text = post.text.replace(trace, _SOMEONE)
    post.mentions = [each for each in post.mentions if each != user_id]


async def _seats(session: AsyncSession, game_id: int) -> list[SeatRow]:
    query = select(SeatRow).where(SeatRow.game_id == game_id).order_by(col(SeatRow.id))
    return list(await session.exec(query))
