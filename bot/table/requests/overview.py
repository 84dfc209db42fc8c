"""Answers about all of a server's games."""

from collections import defaultdict
from datetime import timedelta
from statistics import median

from sqlmodel import and_, col, func, or_, select

from bot.storage.models import GameRow, SeatRow, Status
from bot.table.cooldowns import Effort
from bot.table.messages import Caller, DamagedGame, Message
from bot.table.requests.availability import games_of
from bot.table.table import Table
from bot.table.wording.text import bold, timestamp
from bot.table.wording.times import spoken
from engine.text import counted

_PEOPLE_SHOWN = 12
_BATCH = 500
"""Between batches of rows, the event loop is free for other servers."""


async def my_games(table: Table, caller: Caller) -> Message:
    async with table.database.reading() as session:
        games = await games_of(session, caller)
    if not games:
        return Message("You are in no games on this server. Start one with `/game new`.")
    games.sort(key=lambda game: (game.due_user_id != caller.user_id, game.waiting_since))
    lines = [f"- <#{game.channel_id}>: {await _stage(table, game.id, caller)}" for game in games]
    return Message("\n".join(lines))


async def stats(table: Table, caller: Caller) -> Message:
    table.spend(caller, Effort.RECORD)
    ended_here = and_(GameRow.status == Status.OVER, GameRow.revision > 0)  # Not just imported.
    here = (GameRow.guild_id == caller.guild_id, or_(GameRow.status == Status.RUNNING, ended_here))
    by_status = select(GameRow.status, func.count()).where(*here).group_by(GameRow.status)
    seats = select(SeatRow).join(GameRow).where(*here, col(SeatRow.user_id).is_not(None))
    async with table.database.reading() as session:
        games = dict((await session.exec(by_status)).all())
        people = defaultdict(list)
        in_batches = seats.order_by(col(SeatRow.id)).execution_options(yield_per=_BATCH)
        async for seat in await session.stream_scalars(in_batches):
            people[seat.user_id].append(seat)
    ranked = sorted(people, key=lambda user: [-figure for figure in _record(people[user])])
    shown = [user for n, user in enumerate(ranked) if n < _PEOPLE_SHOWN or user == caller.user_id]
    over, running = games.get(Status.OVER, 0), games.get(Status.RUNNING, 0)
    heading = f"**This server** has played {counted(over, 'game')}, with {running} under way."
    return Message("\n".join([heading, *(_person(people[user]) for user in shown)]))


async def _stage(table: Table, game_id: int, caller: Caller) -> str:
    try:
        async with table.look(game_id) as game:
            row = game.row
    except DamagedGame:
        return "damaged"
    if game.position is None:
        return "gathering players"
    if game.state.result:
        return "over"
    if caller.user_id not in game.people_playing:
        return "you are out, and the others play on"
    if row.pause:
        return "paused until a player resumes it" if game.is_stalled else "paused"
    is_theirs = row.due_user_id == caller.user_id
    whose = "**your turn**" if is_theirs else f"waiting for {game.who(game.state.seat)}"
    return f"{whose}, asked {timestamp(row.asked_at or row.waiting_since)}"


def _record(seats: list[SeatRow]) -> tuple[int, int, int]:
    ended = [seat for seat in seats if seat.summits is not None]
    return sum(seat.won for seat in ended), sum(seat.summits or 0 for seat in ended), len(ended)


def _person(seats: list[SeatRow]) -> str:
    wins, summits, games = _record(seats)
    figures = [counted(games, "game"), counted(wins, "win"), counted(summits, "summit")]
    if waits := [wait for seat in seats for wait in seat.waits]:
        figures.append(f"usually answers in {spoken(timedelta(seconds=median(waits)))}")
    return f"- {bold(seats[-1].name)}: {', '.join(figures)}"
