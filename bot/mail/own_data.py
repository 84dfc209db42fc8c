"""`privacy` and `erase`, which are for anybody whose address we hold, with a seat or without."""

from dataclasses import replace

from bot.mail import identity
from bot.storage.database import Receipt
from bot.table.messages.controls import Control, EraseMe, Sure
from bot.table.messages.message import Message
from bot.table.messages.people import Caller, Channel, Person
from bot.table.requests.people import privacy
from bot.table.table import Table

_NOWHERE = Channel(identity.FRONT, 0)


async def answer(
    table: Table, person: Person, line: str, asked: Control | None, receipt: Receipt
) -> Message | None:
    """None if the line is about something else."""
    caller = Caller(person, "", identity.SERVER, _NOWHERE, receipt=receipt)
    match line:
        case "privacy":
            return await privacy.privacy(table, caller)
        case "erase":
            return await privacy.erase_caller(table, caller)
        case "yes" if asked == Sure(EraseMe()):
            return await privacy.erase_caller(table, replace(caller, is_sure=True))
    return None
