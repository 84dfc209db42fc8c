"""A message's controls, as the replies that a mail offers."""

from collections.abc import Iterator
from typing import NamedTuple

from bot.mail.outgoing.replies import confirmed_by_yes, is_dismissal, reply_for
from bot.table.messages.controls import Control
from bot.table.messages.message import Menu, Message, Row, Tone
from engine import Board

MOST_IN_A_GROUP = 24
"""Gmail cuts off a mail at about 102 kB of HTML."""

_KEPT_AT_THE_END = 6
"""That is where the likes of passing and going back are."""


class Choice(NamedTuple):
    label: str
    reply: str
    detail: str = ""
    tone: Tone = Tone.PLAIN


class Group(NamedTuple):
    title: str
    """Empty for a row of buttons."""
    choices: list[Choice]
    left_out: int


def groups_of(message: Message, board: Board | None) -> list[Group]:
    confirmed = confirmed_by_yes(message)

    def reply(control: Control) -> str | None:
        if confirmed and (control == confirmed or is_dismissal(control)):
            return "yes" if control == confirmed else "no"
        return reply_for(control, board)

    def choices(row: Row) -> Iterator[Choice]:
        if isinstance(row, Menu):
            for option in row.options:
                if words := reply(option.control):
                    yield Choice(option.label, words, option.detail)
        else:
            for button in row:
                if button.enabled and (words := reply(button.control)):
                    yield Choice(button.label, words, tone=button.tone)

    groups = (_group(row, list(choices(row))) for row in message.controls)
    return [group for group in groups if group.choices]


def _group(row: Row, choices: list[Choice]) -> Group:
    left_out = max(len(choices) - MOST_IN_A_GROUP, 0)
    del choices[-_KEPT_AT_THE_END - left_out : -_KEPT_AT_THE_END]
    return Group(row.title if isinstance(row, Menu) else "", choices, left_out)
