"""When a waiting game next needs attention: a reminder, or a deadline."""

from datetime import UTC, datetime, timedelta

from bot.storage.models import GameRow, PersonRow
from bot.table.wording.times import zone_named

MOST_REMINDERS = 3


def reminder_time(game: GameRow, person: PersonRow, not_before: datetime) -> datetime | None:
    """Each gap is twice the last, and counts from when the last reminder really went out."""
    seconds = game.reminder_seconds if person.reminder_seconds is None else person.reminder_seconds
    if not seconds or game.reminders_sent >= MOST_REMINDERS:
        return None
    due = game.reminded_at + timedelta(seconds=seconds * 2**game.reminders_sent)
    return _after_quiet_hours(person, max(due, not_before, person.away_until or due))


def deadline_time(game: GameRow, person: PersonRow) -> datetime | None:
    """The time allowed starts to run only once an absent player is back."""
    if not game.deadline_seconds:
        return None
    start = max(game.waiting_since, person.away_until or game.waiting_since)
    return start + timedelta(seconds=game.deadline_seconds)


def _after_quiet_hours(person: PersonRow, moment: datetime) -> datetime:
    start, end = person.quiet_from, person.quiet_until
    if start is None or end is None:
        return moment
    local = moment.astimezone(zone_named(person.time_zone or "UTC"))
    clock = local.time()
    if not (start <= clock < end if start < end else clock >= start or clock < end):
        return moment
    day = local.date() + timedelta(days=clock >= end)
    return max(datetime.combine(day, end, local.tzinfo).astimezone(UTC), moment)
