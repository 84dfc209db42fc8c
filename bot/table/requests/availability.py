"""When and how a person wants to be reminded, in all their games on one server."""

from contextlib import suppress
from datetime import datetime, timedelta

from sqlmodel import select
from sqlmodel.ext.asyncio.session import AsyncSession

from bot.storage.models import GameRow, PersonRow, SeatRow
from bot.table.game import Game, person_row
from bot.table.messages import MENU_SIZE, Caller, DamagedGame, Message, Option, Refusal
from bot.table.table import UNFINISHED, Table
from bot.table.timekeeping import MOST_OVERTIME, overtime_left, runs_out
from bot.table.wording import times
from bot.table.wording.text import timestamp


async def remind(
    table: Table,
    caller: Caller,
    after: str | None = None,
    quiet: str | None = None,
    zone: str | None = None,
    direct: bool | None = None,
) -> Message:
    async with table.database.writing(queue=caller.user_id) as session:
        person = await person_row(session, caller.guild_id, caller.user_id)
        if after is not None:
            person.reminder_seconds = _interval(after)
        if zone is not None:
            person.time_zone = times.read_zone(zone)
        if quiet is not None:
            hours = (None, None) if times.means_off(quiet) else times.read_hours(quiet)
            person.quiet_from, person.quiet_until = hours
        if person.quiet_from is not None and person.time_zone is None:
            raise Refusal("Quiet hours need your time zone. Add `zone`, such as `Europe/London`.")
        if direct is not None:
            person.direct = direct
        if is_a_change := (after, quiet, zone, direct) != (None,) * 4:
            session.add(person)
    if is_a_change:
        await _tell_games(table, caller)
    return Message(_preferences(person))


async def away(table: Table, caller: Caller, until: str) -> Message:
    now = table.clock()
    is_back = times.means_off(until) or until.strip().lower() in ("back", "now")
    moment = now if is_back else await _date_named(table, caller, until)
    async with table.database.writing(queue=caller.user_id) as session:
        person = await person_row(session, caller.guild_id, caller.user_id)
        if is_back and (person.away_until or now) <= now:
            raise Refusal("You are not marked as away. To be, give a date such as `5 Jan`.")
        person.away_until = moment
        session.add(person)
    if is_back:
        await _tell_games(table, caller, f"👋 {caller.who} is back.")
        return Message("Welcome back!")
    date = timestamp(moment, "f")
    await _tell_games(table, caller, f"🧳 {caller.who} is away until {date}.")
    return Message(
        f"You are away until {date}, with no reminders in this server. Deadlines wait for you, "
        f"for up to {times.spoken(MOST_OVERTIME)} in all in each game."
        "\n-# You can still move or `/plan`. `/away back` ends it early."
    )


async def _date_named(table: Table, caller: Caller, text: str) -> datetime:
    async with table.database.reading() as session:
        person = await person_row(session, caller.guild_id, caller.user_id)
    zone = times.zone_named(person.time_zone or "UTC")
    return await table.thinker.search(caller.guild_id, times.read_date, text, table.clock(), zone)


async def zone_options(table: Table, caller: Caller, typed: str) -> list[Option]:
    names = times.zones_matching(typed)
    return [Option(name, name) for name in names[:MENU_SIZE]]


async def games_of(session: AsyncSession, caller: Caller) -> list[GameRow]:
    """The caller's unfinished games on this server."""
    query = (
        select(GameRow)
        .join(SeatRow)
        .where(SeatRow.user_id == caller.user_id, GameRow.guild_id == caller.guild_id)
        .where(UNFINISHED)
    )
    return list(await session.exec(query))


async def patience(game: Game, user_id: int) -> str:
    """How much longer this game's deadlines can wait for a player who is away."""
    seat, person = game.seat_of(user_id), await game.person(user_id)
    if seat is None or not game.row.deadline_seconds or (person.away_until or game.now) <= game.now:
        return ""
    left = overtime_left(game.seats[seat])
    if game.row.due_user_id == user_id:
        left -= max(game.now - runs_out(game.row), timedelta())
    if left <= timedelta():
        return "This game's deadlines wait for them no longer."
    return f"This game's deadlines can wait up to {times.spoken(left)} more for them."


async def _tell_games(table: Table, caller: Caller, notice: str | None = None) -> None:
    """Opening a game sets its alarm afresh."""
    async with table.database.reading() as session:
        rows = await games_of(session, caller)
    for row in rows:
        with suppress(DamagedGame):
            async with table.open(row.id) as game:
                if notice and caller.user_id in game.people_playing:
                    game.story.say(f"{notice} {await patience(game, caller.user_id)}".strip())


def _interval(text: str) -> int | None:
    return None if text.strip().lower() == "default" else times.read_seconds(text)


def _preferences(person: PersonRow) -> str:
    place = "by direct message" if person.direct else "in the game's channel"
    wait = "the time that each game sets"
    if person.reminder_seconds:
        wait = times.spoken(timedelta(seconds=person.reminder_seconds))
    quiet = ""
    if person.quiet_from is not None:
        quiet = f", but never from {person.quiet_from:%H:%M} to {person.quiet_until:%H:%M}"
    reminders = f"I remind you after {wait}{quiet}."
    if person.reminder_seconds == 0:
        reminders = (
            "You get no reminders, only a warning before a deadline. "
            "`/remind after: default` brings them back."
        )
    zone = f" Your time zone is `{person.time_zone}`." if person.time_zone else ""
    return f"In this server I tell you of your turn {place}. {reminders}{zone}"
