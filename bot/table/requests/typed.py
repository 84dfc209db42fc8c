"""Questions as they are typed, for fronts that have no commands or buttons of their own."""

from collections.abc import Awaitable, Callable, Mapping

from bot.table.messages.controls import AllChoices, ShowRace
from bot.table.messages.message import Menu, Message
from bot.table.messages.people import Caller
from bot.table.messages.refusals import Refusal
from bot.table.messages.spans import Code, item, joined
from bot.table.requests.moves import trying
from bot.table.requests.questions import manual, past, position, race, turn
from bot.table.table import Table
from engine import Side

_ONE_WORD: Mapping[str, Callable[[Table, Caller], Awaitable[Message]]] = {
    "board": position.board,
    "status": position.status,
    "moves": position.moves,
    "turn": turn.catch_up,
    "race": race.race,
    "goods": position.goods,
    "tiles": position.tiles,
    "log": past.log,
}
QUESTIONS = frozenset({*_ONE_WORD, "rules", "try"})
"""The words that they start with."""


def question(table: Table, caller: Caller, line: str) -> Awaitable[Message] | None:
    """None if the line is not one."""
    match line.lower().split():
        case [word] if word in _ONE_WORD:
            return _ONE_WORD[word](table, caller)
        case ["board", side] if side in list(Side):
            return position.board(table, caller, Side(side))
        case ["log", page] if page.isdecimal():
            return past.log(table, caller, int(page))
        case ["board" | "log", *_]:
            forms = map(Code, ("board", "board nepal", "board tibet", "log", "log 2"))
            raise Refusal("Type ", joined(forms, "or"), ".")
        case ["rules", *topic]:
            return manual.rules(table, caller, " ".join(topic))
        case ["try", "race"]:
            return trying.ask(table, caller, ShowRace())
        case ["try", "moves"]:
            return _choices_to_try(table, caller)
        case ["try", *_]:
            return trying.try_moves(table, caller, line[len("try") :].strip())
    return None


async def _choices_to_try(table: Table, caller: Caller) -> Message:
    answer = await trying.ask(table, caller, AllChoices())
    menus = (row for row in answer.controls if isinstance(row, Menu))
    return Message((answer.words, [item(each.label) for menu in menus for each in menu.options]))
