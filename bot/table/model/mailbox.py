"""What the table needs to know of mail: whether it is getting through, and whose seat is whose."""

from datetime import datetime

from sqlalchemy import String, cast
from sqlmodel import col, exists, select

from bot.storage.models import SeatRow
from bot.storage.models.mail import ContactRow, MailboxRow
from bot.table.messages.people import BY_POST
from bot.table.model.game import Game

HAS_A_SEAT = exists().where(col(SeatRow.person) == f"{BY_POST}@" + cast(col(ContactRow.id), String))
"""A condition on a contact."""


async def mail_last_down(game: Game) -> datetime:
    """If no process is reading the mailbox, that is now."""
    mailbox = (await game.session.exec(select(MailboxRow))).first()
    return mailbox.troubled_at if mailbox and mailbox.held_until > game.now else game.now
