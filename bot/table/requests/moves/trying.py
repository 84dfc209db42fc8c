"""Trying moves in a private copy of the position."""

from bot.table.messages.controls import Try
from bot.table.messages.message import Message
from bot.table.messages.people import Caller
from bot.table.table import Table
from bot.table.views.status import headline


async def try_moves(table: Table, caller: Caller, text: str = "") -> Message:
    return Message(headline(await table.game(caller)))


async def press(table: Table, caller: Caller, tried: Try) -> Message:
    return await try_moves(table, caller)
