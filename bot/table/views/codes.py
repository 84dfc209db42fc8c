"""Passing on a join code."""

from bot.table.messages.controls import InviteByMail
from bot.table.messages.message import Button, Message
from bot.table.messages.spans import Code, Words, note
from bot.table.model.codes import LIFETIME
from bot.table.times import spoken

INVITE_BY_MAIL = Button("Invite by e-mail", InviteByMail())


def to_pass_on(purpose: Words, code: str, address: str) -> Message:
    return Message(
        (
            ("To ", purpose, ", a friend sends ", Code(f"join {code}"), " to ", Code(address)),
            ", and then replies to my answer.",
            note(f"Anyone with the code can use it, for {spoken(LIFETIME)}. Pass it on privately."),
        )
    )
