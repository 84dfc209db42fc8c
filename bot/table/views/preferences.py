"""A person's preferences in words."""

from datetime import timedelta

from bot.table.messages.message import Message
from bot.table.messages.spans import Code, Command, Words
from bot.table.model.preferences import Preferences
from bot.table.times import spoken


def preferences_in_words(wishes: Preferences, *, by_post: bool) -> Message:
    place = "by direct message" if wishes.direct else "in the game's channel"
    turns = () if by_post else f"In this server I tell you of your turn {place}. "
    zone = (" Your time zone is ", Code(wishes.time_zone), ".") if wishes.time_zone else ()
    return Message((turns, _reminders(wishes), zone))


def _reminders(wishes: Preferences) -> Words:
    if wishes.reminder_seconds == 0:
        remedy = Command("remind", "after: default"), " brings them back."
        return "You get no reminders, only a warning before a deadline. ", remedy
    wait, quiet = "the time that each game sets", ""
    if wishes.reminder_seconds:
        wait = spoken(timedelta(seconds=wishes.reminder_seconds))
    if wishes.quiet_from is not None:
        quiet = f", but never from {wishes.quiet_from:%H:%M} to {wishes.quiet_until:%H:%M}"
    return f"I remind you after {wait}{quiet}."
