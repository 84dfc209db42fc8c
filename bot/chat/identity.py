"""Discord's ids as the table's people and channels."""

import re

from bot.table.messages.people import Channel, Person

FRONT = "discord"


def person(user_id: int) -> Person:
    return Person(FRONT, str(user_id))


def channel(channel_id: int) -> Channel:
    return Channel(FRONT, channel_id)


def player_named(text: str) -> str | Person:
    """A text option may hold a mention."""
    found = re.fullmatch(r"<@!?(\d+)>", text.strip())
    return Person(FRONT, found[1]) if found else text
