"""What each button and menu does. A control's command is one of these verbs and an argument.

Controls outlive the process that posted them, so a verb keeps its meaning for good.
"""

from collections.abc import Awaitable, Callable, Mapping
from typing import TypeAlias

from bot.table import log, play, rewind, rulebook
from bot.table.messages import Caller, Message, OutOfDate
from bot.table.table import Table

Handler: TypeAlias = Callable[[Table, Caller, str], Awaitable[Message]]


async def press(table: Table, caller: Caller, command: str) -> Message:
    verb, _, argument = command.partition(" ")
    if verb not in _HANDLERS:
        raise OutOfDate("That control no longer works. `/status` shows where the game stands.")
    return await _HANDLERS[verb](table, caller, argument)


async def _dismiss(table: Table, caller: Caller, _: str) -> Message:
    return Message("All right, nothing changed.")


_HANDLERS: Mapping[str, Handler] = {
    "dismiss": _dismiss,
    "play": play.play,
    "rules": rulebook.rules,
    "log": lambda table, caller, page: log.log(table, caller, int(page)),
    "undo-to": lambda table, caller, target: rewind.undo(table, caller, int(target)),
    "redo": lambda table, caller, _: rewind.redo(table, caller, confirmed=True),
}
