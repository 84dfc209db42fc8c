"""Durations, dates, hours and time zones, as people type and read them."""

import re
from contextlib import suppress
from datetime import UTC, datetime, time, timedelta, timezone, tzinfo
from difflib import get_close_matches
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

import pytimeparse2
from dateutil import parser
from dateutil.relativedelta import relativedelta

from bot.table.messages import Refusal
from bot.table.wording.text import escape
from engine.base.refusals import counted
from engine.notation.names import fold, quoted

SHORTEST = timedelta(minutes=10)
LONGEST = timedelta(days=90)

_UNITS = (("day", 86400), ("hour", 3600), ("minute", 60))
_CLOCK = r"(\d{1,2})(?:[:.](\d\d))?\s*(am|pm)?"


def means_off(text: str) -> bool:
    return fold(text) in ("off", "none", "never", "no", "0")


def read_duration(text: str) -> timedelta:
    duration = _duration(text)
    if duration is None:
        raise Refusal(f"I cannot read {_said(text)} as a length of time. Try `36h` or `2 days`.")
    if not SHORTEST <= duration <= LONGEST:
        raise Refusal(f"Give a time from {spoken(SHORTEST)} to {spoken(LONGEST)}.")
    return duration


def read_seconds(text: str) -> int:
    """A length of time as it is stored, where 0 means off."""
    return 0 if means_off(text) else int(read_duration(text).total_seconds())


def read_date(text: str, now: datetime, zone: tzinfo) -> datetime:
    """A time to come: a date, a weekday, or a length of time from now."""
    text = re.sub(r"(?i)^(until|till|for|in|on|next)\s+", "", text.strip())
    today = now.astimezone(zone).replace(hour=0, minute=0, second=0, microsecond=0)
    text = re.sub(r"(?i)^(week|month)$", r"1 \1", text)
    text = re.sub(r"(?i)\btomorrow\b", f"{today + timedelta(days=1):%Y-%m-%d}", text)
    if (duration := _duration(text)) is not None:
        moment = now + min(duration, 2 * LONGEST)
    else:
        moment = _calendar_date(text, today, now)
    if moment <= now:
        raise Refusal("That is in the past. Give a date to come, such as `5 Jan`, or `3 days`.")
    if moment - now > LONGEST:
        raise Refusal(f"That is more than {spoken(LONGEST)} away. Give an earlier date.")
    return moment.astimezone(UTC)


def read_hours(text: str) -> tuple[time, time]:
    found = re.fullmatch(rf"{_CLOCK}\s*(?:-|\u2013|to|until)\s*{_CLOCK}", text.strip().lower())
    advice = "Try `22:00-07:30` or `10pm-8am`."
    try:
        if found is None:
            raise ValueError(text)
        start, end = _clock(*found.groups()[:3]), _clock(*found.groups()[3:])
    except ValueError:
        raise Refusal(f"I cannot read {_said(text)} as a span of hours. {advice}") from None
    if start == end:
        raise Refusal(f"Those hours start and end at the same time. {advice}")
    if not found[3] and not found[2] and end < start <= time(12) and start.hour:
        raise Refusal(f"Does {_said(text)} start in the morning or at night? {advice}")
    return start, end


def read_zone(text: str) -> str:
    """The name to keep, for a zone, its city, or an offset such as UTC+2."""
    offset = re.fullmatch(r"(?i)(?:utc|gmt)?\s*([+-])(0?\d|1[0-4])(?::?([0-5]\d))?", text.strip())
    if offset:
        return f"UTC{offset[1]}{int(offset[2]):02}:{offset[3] or '00'}"
    if name := _zones().get(fold(text)):
        return name
    guesses = get_close_matches(fold(text), _zones(), n=1) if len(text) > 4 else []
    guess = f"Did you mean `{_zones()[guesses[0]]}`?" if guesses else "Name a big city near you."
    raise Refusal(f"I do not know the time zone {_said(text)}. {guess}")


def zone_named(name: str) -> tzinfo:
    if name.startswith(("UTC+", "UTC-")):
        return timezone(datetime.strptime(name[3:], "%z").utcoffset() or timedelta())
    return ZoneInfo(name)


def zone_names() -> list[str]:
    return sorted(set(_zones().values()))


def spoken(duration: timedelta) -> str:
    """To its two largest units. Up to two days is told in hours."""
    seconds, parts = int(duration.total_seconds()), []
    for unit, size in _UNITS[1:] if duration < timedelta(days=2) else _UNITS:
        count, seconds = divmod(seconds, size)
        parts += [counted(count, unit)] * bool(count)
    return " ".join(parts[:2]) or "under a minute"


def _duration(text: str) -> timedelta | None:
    """None without a unit: "24" and "1:30" could each mean several things."""
    text = re.sub(r"\ban?\b", "1", text.lower()).replace(" and ", " ")
    if len(text) > 40 or not re.search(r"[a-z]\s*$", text):
        return None
    try:
        seconds = pytimeparse2.parse(re.sub(r"(\d),(\d)", r"\1.\2", text))
        return None if seconds is None else timedelta(seconds=seconds)
    except OverflowError:
        return timedelta.max


def _calendar_date(text: str, today: datetime, now: datetime) -> datetime:
    def reading(*, day_first: bool) -> datetime:
        """Whatever the text leaves out is filled in to give its next occurrence."""
        later = (timedelta(), timedelta(days=1), relativedelta(months=1), relativedelta(years=1))
        moments = [parser.parse(text, default=today + gap, dayfirst=day_first) for gap in later]
        return next((moment for moment in moments if moment > now), moments[0])

    readings: list[datetime] = []
    if not re.fullmatch(r"[\d:\s]*", text):
        for day_first in (False,) if re.match(r"\d{4}", text) else (True, False):
            with suppress(ValueError, OverflowError):
                readings.append(reading(day_first=day_first))
    if not readings:
        raise Refusal(
            f"I cannot read {_said(text)} as a date. Try `5 Jan`, `2027-01-05` or `3 days`."
        )
    if len(set(readings)) > 1:
        one, other = (f"`{each.day} {each:%b %Y}`" for each in readings)
        raise Refusal(f"Do you mean {one} or {other}? Give it again with the month's name.")
    return readings[0]


def _clock(hour: str, minute: str | None, half: str | None) -> time:
    if half and not 1 <= int(hour) <= 12:
        raise ValueError(hour)
    hours = int(hour) % 12 + 12 * (half == "pm") if half else int(hour)
    return time(0 if hours == 24 else hours, int(minute or 0))


@cache
def _zones() -> dict[str, str]:
    # The Etc zones' signs run backward, so offsets are read on their own.
    names = sorted(name for name in available_timezones() if not re.match(r"Etc/|GMT.", name))
    by_city = {fold(name.rpartition("/")[2]): name for name in names}
    return by_city | {fold(name): name for name in names if name != "localtime"}


def _said(text: str) -> str:
    return escape(quoted(text))
