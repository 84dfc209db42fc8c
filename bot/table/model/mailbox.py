"""Whether mail is getting through, which any process may need to know."""

from datetime import datetime

from sqlmodel import select

from bot.storage.models.mail import MailboxRow
from bot.table.model.game import Game


async def mail_last_down(game: Game) -> datetime:
    """If no process is reading the mailbox, that is now."""
    mailbox = (await game.session.exec(select(MailboxRow))).first()
    return mailbox.troubled_at if mailbox and mailbox.held_until > game.now else game.now
