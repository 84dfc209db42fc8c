"""One sitting at the terminal: open or resume a game, then read lines until they stop."""

import signal
import sys
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from rich.console import Console

from bot.table.messages.message import Message
from bot.table.messages.people import Caller, Newcomer, Person
from bot.table.messages.refusals import Refusal
from bot.table.model.game import LEARNER
from bot.table.requests.games import guided, hot_seat
from bot.table.table import Table
from bot.terminal.commands import HELP, answer
from bot.terminal.local import FRONT, HOST, local_table
from bot.terminal.screen import Screen
from engine import Board
from engine.computer import Level


class Opening(NamedTuple):
    seats: list[str | Level]
    board: Board
    secret: str | None
    give_up_saved_game: bool
    must_be_new: bool
    is_guided: bool = False
    """If so, the first seat is the learner's, and the other seats and the board are not used."""


async def sit_down(console: Console, save: Path, opening: Opening) -> bool:
    """Whether every line was accepted."""
    screen, all_accepted = Screen(console, save.with_suffix(".png")), True
    async with local_table(save, screen) as (table, jobs):
        console.print(HELP, style="dim")
        await _open_game(table, opening)
        await jobs.resume()
        await jobs.finish()
        while caller := await _due(table):
            if (line := _next_line(console, caller)) is None:
                if await hot_seat.has_a_saved_game(table, HOST):
                    console.print(f"The game is saved. To go on: everest play --save {save}")
                break
            try:
                screen.show(await answer(table, caller, line) or Message(""))
            except Refusal as refusal:
                screen.show(Message(refusal.words))
                all_accepted = False
            await jobs.finish()
    return all_accepted


async def _open_game(table: Table, opening: Opening) -> None:
    is_saved = await hot_seat.has_a_saved_game(table, HOST)
    if is_saved and opening.give_up_saved_game:
        await hot_seat.give_up(table, HOST)
    elif is_saved and opening.must_be_new:
        raise Refusal("A game is saved. Resume it without those options, or add --new.")
    elif is_saved:
        await hot_seat.show_again(table, HOST)
        return
    seats = [
        seat if isinstance(seat, Level) else Newcomer(Person(FRONT, str(number)), seat)
        for number, seat in enumerate(opening.seats, start=1)
    ]
    if opening.is_guided and isinstance(first := seats[0], Newcomer):
        learner = replace(HOST, person=first.person, name=first.name)
        await guided.learn(table, learner, opening.secret)
    else:
        await hot_seat.start(table, HOST, opening.board, seats, opening.secret)


async def _due(table: Table) -> Caller | None:
    game = await table.game(HOST)
    may_yet_undo = game.learner and game.state.players[LEARNER].out
    if (number := LEARNER if may_yet_undo else game.state.due) is None:
        return None
    seat = game.seats[number]
    return replace(HOST, person=seat.person or HOST.person, name=seat.name)


def _next_line(console: Console, caller: Caller) -> str | None:
    """None to stop. It blocks the event loop, which has nothing else to do by then."""
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        line = input(f"{caller.name}> ")
    except (EOFError, KeyboardInterrupt):
        console.print()
        return None
    finally:
        signal.signal(signal.SIGINT, handler)
    if not sys.stdin.isatty():
        console.print(line)
    return None if line.strip().lower() in ("quit", "exit") else line
