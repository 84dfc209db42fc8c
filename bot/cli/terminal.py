"""The terminal as a front: showing posts, and turning typed lines into requests."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from rich.markdown import Markdown

from bot.cli.console import output
from bot.cli.local import LocalCourier, without_discord_markup
from bot.storage.models import Decider, StepKind
from bot.table.game import Game
from bot.table.messages import Caller, Menu, Message, Refusal
from bot.table.requests import log, questions, rewind, rulebook, seating
from bot.table.requests.play import play
from bot.table.table import Table
from bot.table.wording.text import escape
from engine import Side

HELP = (
    "Type a move, such as: shares 2, bid 3, drop, action sherpa, climber Khumbu, "
    "build Khumbu F12 Icefall, claim nepal, deliver purple Icefall, plod Khumbu, engine, pass.\n"
    "Or ask: moves, hint, status, board [side], goods, tiles, log [page], "
    "rules [topic], undo, redo, resign, help, quit."
)


class Terminal(LocalCourier):
    def __init__(self, picture_file: Path) -> None:
        self._picture_file = picture_file
        self._names: dict[int, str] = {}

    def learn_names(self, game: Game) -> None:
        self._names = {seat.user_id: seat.name for seat in game.seats if seat.user_id}

    def show(self, message: Message) -> None:
        if message.text:
            text = without_discord_markup(message.text, self._names)
            output.print(Markdown(text), soft_wrap=False)
        if message.attachment:
            self._picture_file.write_bytes(message.attachment.data)
            output.print(f"The board is in {self._picture_file}.", style="dim")

    async def send(self, channel_id: int, message: Message, nonce: str) -> None:
        self.show(message)


async def obey(table: Table, terminal: Terminal, caller: Caller, line: str) -> bool:
    """Whether the line was accepted."""
    try:
        if answer := await _answer(table, caller, line.strip().removeprefix("/")):
            terminal.show(answer)
    except Refusal as refusal:
        terminal.show(Message(str(refusal)))
        return False
    return True


async def _answer(table: Table, caller: Caller, line: str) -> Message | None:
    match line.lower().split():
        case [] | ["#", *_]:
            return None
        case ["help"]:
            return Message(HELP)
        case ["board"]:
            return await questions.board(table, caller)
        case ["board", side] if side in list(Side):
            return await questions.board(table, caller, Side(side))
        case ["status"]:
            return await questions.status(table, caller)
        case ["moves"]:
            return await questions.moves(table, caller)
        case ["hint"]:
            return await questions.hint(table, caller)
        case ["goods"]:
            return await questions.goods(table, caller)
        case ["tiles"]:
            return await questions.tiles(table, caller)
        case ["log"]:
            return await log.log(table, caller)
        case ["log", page] if page.isdecimal():
            return await log.log(table, caller, int(page))
        case ["board" | "log", *_]:
            raise Refusal("Type `board`, `board nepal`, `board tibet`, `log` or `log 2`.")
        case ["rules", *topic]:
            return await rulebook.rules(table, caller, " ".join(topic))
        case ["resign"]:
            return await seating.resign(table, replace(caller, is_sure=True))
        case ["undo"]:
            await _undo(table, caller)
            return None
        case ["redo"]:
            await _redo(table, caller)
            return None
    move = line.removeprefix("move ").removesuffix("!")
    answer = await play(table, replace(caller, is_sure=line.endswith("!")), move)
    if answer.is_question:
        raise Refusal("\n".join([answer.text, *_what_to_type(answer, move)]))
    return None


def _what_to_type(question: Message, typed: str) -> Iterator[str]:
    """In place of the buttons that a terminal does not have."""
    for row in question.controls:
        for button in () if isinstance(row, Menu) else row:
            verb, _, move = button.command.partition(" ")
            if verb == "sure":
                yield f"-# To do it anyway, type `{typed}!`"
            elif verb == "play":
                yield f"- Type `{move}` for: {escape(button.label)}"


async def _undo(table: Table, caller: Caller) -> None:
    """Among friends at one keyboard, anyone may go back to before the last person's move."""
    async with table.open(caller) as game:
        steps = await game.history.steps(await game.history.line())
        step = next((step for step in reversed(steps) if step.user_id is not None), None)
        if step is None or step.parent is None:
            raise Refusal("You have not made a move yet, so there is nothing to undo.")
        game.story.say(f"Taken back: {log.retold(game, step)[0]}")
        await rewind.go_back_to(game, StepKind.UNDO, Decider.PLAYER, caller.user_id, step.parent)


async def _redo(table: Table, caller: Caller) -> None:
    async with table.open(caller) as game:
        undone = await game.history.latest_undo()
        if undone is None or undone.parent is None:
            raise Refusal("There is no undo to reverse.")
        game.story.say("The last undo is reversed.")
        await rewind.go_back_to(game, StepKind.REDO, Decider.PLAYER, caller.user_id, undone.parent)
