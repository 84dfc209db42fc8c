"""Turning typed lines into requests."""

from collections.abc import Awaitable, Callable, Iterator, Mapping
from dataclasses import replace

from bot.table.messages.controls import Play, PlayLine, Sure
from bot.table.messages.message import Button, Menu, Message
from bot.table.messages.people import Caller
from bot.table.messages.refusals import Refusal
from bot.table.messages.spans import Command, Note, Words, item, note
from bot.table.requests import typed
from bot.table.requests.games import hot_seat, seats, stopping
from bot.table.requests.moves import trying
from bot.table.requests.moves.playing import play
from bot.table.requests.questions import position
from bot.table.table import Table

HELP = (
    "Type a move, such as: shares 2, bid 3, drop, action sherpa, climber Khumbu, "
    "build Khumbu F12 Icefall, claim nepal, deliver purple Icefall, plod Khumbu, engine, pass.\n"
    "Think with turn, race and try. Try takes moves with ; between them, or one of back, reset, "
    "as NAME, moves, race and play.\n"
    "Or ask: moves, hint, status, board [side], goods, tiles, log [page], "
    "rules [topic], undo, redo, resume, resign, help, quit."
)

_ONE_WORD: Mapping[str, Callable[[Table, Caller], Awaitable[Message | None]]] = {
    "undo": hot_seat.undo,
    "redo": hot_seat.redo,
    "resume": stopping.resume,
}


async def answer(table: Table, caller: Caller, line: str) -> Message | None:
    """None if the game's posts will say it all."""
    line = line.strip().removeprefix("/")
    match line.lower().split():
        case [] | ["#", *_]:
            return None
        case ["help"]:
            return Message(HELP)
        case ["hint"]:
            return await _hint(table, caller)
        case [word] if word in _ONE_WORD:
            return await _ONE_WORD[word](table, caller)
        case ["try", "play"]:
            proposal = await trying.ask(table, caller, PlayLine())
            return proposal.followed_by(note("To go ahead, type ", Command("try play!")))
        case ["try", "play!"]:
            return await trying.ask(table, caller, Sure(PlayLine()))
        case ["resign"]:
            return await seats.resign(table, replace(caller, is_sure=True))
    if asking := typed.question(table, caller, line):
        if (page := await asking).is_question:
            raise Refusal(page.words)
        return page
    move = line.removeprefix("move ").removesuffix("!")
    reply = await play(table, replace(caller, is_sure=line.endswith("!")), move)
    if reply.is_question:
        raise Refusal(reply.words, _what_to_type(reply, move))
    return Message([span for span in reply.spans if isinstance(span, Note)])  # Any warning.


async def _hint(table: Table, caller: Caller) -> Message:
    hint = await position.hint(table, caller)
    moves = (b.control.move for b in _buttons(hint) if isinstance(b.control, Play))
    return hint.followed_by(note("To play it, type ", Command(move)) for move in moves)


def _what_to_type(question: Message, move_text: str) -> Iterator[Words]:
    """In place of the buttons that a terminal does not have."""
    for button in _buttons(question):
        match button.control:
            case Sure():
                yield note("To do it anyway, type ", Command(f"{move_text}!"))
            case Play(move):
                yield item("Type ", Command(move), f" for: {button.label}")


def _buttons(message: Message) -> list[Button]:
    return [button for row in message.controls if not isinstance(row, Menu) for button in row]
