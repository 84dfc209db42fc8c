"""When a waiting game next needs attention: a reminder, a warning or a deadline."""

from datetime import UTC, datetime, time, timedelta

from bot.storage.models import GameRow, PersonRow, SeatRow
from bot.table.wording.times import zone_named

MOST_REMINDERS = 3
MOST_OVERTIME = timedelta(days=30)
"""How long in all the deadlines of one game wait for a player who is away."""

_LEAST_NOTICE, _MOST_NOTICE = timedelta(minutes=5), timedelta(days=1)
_TIME_TO_ACT = timedelta(hours=1)


def time_allowed(game: GameRow) -> timedelta:
    return timedelta(seconds=game.deadline_seconds)


def runs_out(game: GameRow) -> datetime:
    """When the time allowed for this wait ends, for a player who is not away."""
    return game.runs_out_at or game.waiting_since + time_allowed(game)


def time_used(game: GameRow, now: datetime) -> timedelta:
    return max(time_allowed(game) - (runs_out(game) - now), timedelta())


def overtime_left(seat: SeatRow) -> timedelta:
    return max(MOST_OVERTIME - timedelta(seconds=seat.overtime_seconds), timedelta())


def deadline_time(game: GameRow, seat: SeatRow, person: PersonRow) -> datetime | None:
    """The time allowed starts again when an absent player is back, while their overtime lasts."""
    if not game.deadline_seconds:
        return None
    usual = runs_out(game)
    once_back = person.away_until + time_allowed(game) if person.away_until else usual
    return max(usual, min(once_back, usual + overtime_left(seat)))


def warning_time(game: GameRow, person: PersonRow, deadline: datetime | None) -> datetime | None:
    """With a quarter of the time left. None once that has been given, or was never needed."""
    if deadline is None:
        return None
    notice = min(max(time_allowed(game) / 4, _LEAST_NOTICE), _MOST_NOTICE)
    due = deadline - notice
    if quiet := _quiet_hours_around(person, due):
        bedtime, morning = quiet
        if deadline - morning >= _TIME_TO_ACT:
            due = morning
        elif bedtime - _TIME_TO_ACT > game.waiting_since:
            due = bedtime - _TIME_TO_ACT
    return due if due > game.reminded_at else None


def reminder_time(game: GameRow, person: PersonRow, not_before: datetime) -> datetime | None:
    """Each gap is twice the last, and counts from when the last reminder really went out."""
    interval = _interval(game, person)
    if not interval or game.reminders_sent >= MOST_REMINDERS:
        return None
    due = game.reminded_at + interval * 2**game.reminders_sent
    return _when_available(person, max(due, not_before))


def pause_reminder_time(game: GameRow, person: PersonRow, not_before: datetime) -> datetime | None:
    """The same gaps, but all counted from the pause, as each player has their own interval."""
    interval = _interval(game, person)
    waits = (interval * (2**number - 1) for number in range(1, MOST_REMINDERS + 1))
    times = (_when_available(person, game.waiting_since + wait) for wait in waits if wait)
    due = next((each for each in times if each > game.reminded_at), None)
    return due and _when_available(person, max(due, not_before))


def _interval(game: GameRow, person: PersonRow) -> timedelta:
    own = person.reminder_seconds
    return timedelta(seconds=game.reminder_seconds if own is None else own)


def _when_available(person: PersonRow, moment: datetime) -> datetime:
    moment = max(moment, person.away_until or moment)
    quiet = _quiet_hours_around(person, moment)
    return max(quiet[1], moment) if quiet else moment


def _quiet_hours_around(person: PersonRow, moment: datetime) -> tuple[datetime, datetime] | None:
    start, end = person.quiet_from, person.quiet_until
    if start is None or end is None:
        return None
    local = moment.astimezone(zone_named(person.time_zone or "UTC"))
    clock = local.time()
    if not (start <= clock < end if start < end else clock >= start or clock < end):
        return None

    def at(hour: time, days_on: int) -> datetime:
        day = local.date() + timedelta(days=days_on)
        return datetime.combine(day, hour, local.tzinfo).astimezone(UTC)

    return at(start, -(clock < start)), at(end, clock >= end)
