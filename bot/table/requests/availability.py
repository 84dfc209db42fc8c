"""When and how a person wants to be reminded, in all their games on one server."""

from contextlib import suppress
from datetime import timedelta

from sqlmodel import select
from sqlmodel.ext.asyncio.session import AsyncSession

from bot.storage.models import GameRow, PersonRow, SeatRow
from bot.table.game import person_row
from bot.table.messages import MENU_SIZE, Caller, Message, Option, Refusal
from bot.table.table import UNFINISHED, DamagedGame, Table
from bot.table.wording import times
from bot.table.wording.text import matches, timestamp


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
    name, now = caller.who, table.clock()
    async with table.database.writing(queue=caller.user_id) as session:
        person = await person_row(session, caller.guild_id, caller.user_id)
        if times.means_off(until) or until.strip().lower() in ("back", "now"):
            if not person.away_until or person.away_until <= now:
                raise Refusal("You are not marked as away. To be, give a date such as `5 Jan`.")
            person.away_until = now
            notice, answer = f"👋 {name} is back.", "Welcome back!"
        else:
            person.away_until = times.read_date(
                until, now, times.zone_named(person.time_zone or "UTC")
            )
            date = timestamp(person.away_until, "f")
            notice = f"🧳 {name} is away until {date}."
            answer = (
                f"You are away until {date}: no reminders or deadlines in this server until then."
                "\n-# You can still move or `/plan`. `/away back` ends it early."
            )
        session.add(person)
    await _tell_games(table, caller, notice)
    return Message(answer)


async def zone_options(table: Table, caller: Caller, typed: str) -> list[Option]:
    names = (name for name in times.zone_names() if matches(typed, name.replace("/", " ")))
    return [Option(name, name) for name in names][:MENU_SIZE]


async def games_of(session: AsyncSession, caller: Caller) -> list[GameRow]:
    """The caller's unfinished games on this server."""
    query = (
        select(GameRow)
        .join(SeatRow)
        .where(SeatRow.user_id == caller.user_id, GameRow.guild_id == caller.guild_id)
        .where(UNFINISHED)
    )
    return list(await session.exec(query))


async def _tell_games(table: Table, caller: Caller, notice: str | None = None) -> None:
    """Opening a game sets its alarm afresh."""
    async with table.database.reading() as session:
        rows = await games_of(session, caller)
    for row in rows:
        with suppress(DamagedGame):
            async with table.open(row.id) as game:
                if notice and caller.user_id in game.people_playing:
                    game.story.say(notice)


def _interval(text: str) -> int | None:
    return None if text.strip().lower() == "default" else times.read_seconds(text)


def _preferences(person: PersonRow) -> str:
    if person.reminder_seconds == 0:
        return "You get no reminders in this server. `/remind after: default` brings them back."
    wait = "the time that each game sets"
    if person.reminder_seconds:
        wait = times.spoken(timedelta(seconds=person.reminder_seconds))
    place = "by direct message" if person.direct else "in the game's channel"
    quiet = ""
    if person.quiet_from is not None:
        quiet = f", but never from {person.quiet_from:%H:%M} to {person.quiet_until:%H:%M}"
    zone = f" Your time zone is `{person.time_zone}`." if person.time_zone else ""
    return f"In this server I remind you {place} after {wait}{quiet}.{zone}"
