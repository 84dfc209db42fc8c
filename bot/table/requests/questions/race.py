"""How far everyone has to go."""

from bot.table.messages.message import Message
from bot.table.messages.people import Caller
from bot.table.table import Table
from bot.table.views.status import headline


async def race(table: Table, caller: Caller) -> Message:
    return Message(headline(await table.game(caller)))
