"""A game at the terminal: hot-seat, against the computer, or from a pipe."""

import asyncio
import signal
import sys
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import typer
from sqlmodel import select

from bot.cli.boards import board_from
from bot.cli.console import errors, output
from bot.cli.local import HOST, local_table
from bot.cli.terminal import HELP, Terminal, obey
from bot.storage.models import GameRow, Status
from bot.table.messages import Caller, Refusal
from bot.table.requests import lobby
from bot.table.seats import add_computer_seat, add_seat
from bot.table.story import Moment
from bot.table.table import Table
from engine import Board
from engine.computer import Level
from engine.rules.setup import PLAYER_COUNTS

_COMPUTERS = {"computer": Level.NORMAL} | {level.value: level for level in Level}


def play(seats: str | None, save: Path, new: bool, seed: int | None, board: str | None) -> None:
    names = [name.strip() for name in (seats or "Player,computer").split(",")]
    if len(names) not in PLAYER_COUNTS or not all(names):
        raise typer.BadParameter("Name 2 to 4 seats, as in Ann,Bo,computer.", param_hint="--seats")
    opening = _Opening(
        names, board_from(board), seed, new, must_be_new=bool(seats or board) or seed is not None
    )
    all_obeyed = asyncio.run(_sit_down(save, opening))
    if not all_obeyed and not sys.stdin.isatty():
        errors.print("Some lines were refused: see above.")
        raise typer.Exit(1)


class _Opening(NamedTuple):
    seats: list[str]
    board: Board
    seed: int | None
    give_up_saved_game: bool
    must_be_new: bool


async def _sit_down(save: Path, opening: _Opening) -> bool:
    terminal = Terminal(save.with_suffix(".png"))
    all_obeyed = True
    async with local_table(save, terminal) as (table, staff):
        output.print(HELP, style="dim")
        await _open_game(table, terminal, opening)
        await staff.resume()
        await staff.finish()
        while caller := await _due(table):
            line = _next_line(caller)
            if line is None:
                output.print(f"The game is saved. To go on: everest play --save {save}")
                break
            all_obeyed &= await obey(table, terminal, caller, line)
            await staff.finish()
    return all_obeyed


async def _open_game(table: Table, terminal: Terminal, opening: _Opening) -> None:
    if await _is_running(table):
        if opening.must_be_new and not opening.give_up_saved_game:
            raise Refusal("A game is saved. Resume it without those options, or add --new.")
        async with table.open(HOST) as game:
            terminal.learn_names(game)
            if not opening.give_up_saved_game:
                game.story.say(f"Resuming turn {game.state.turn}.")
                game.story.show("now", Moment(game.row.revision))
                game.story.prompt()
                return
            game.set_status(Status.CANCELLED)
    async with table.create(HOST, opening.board) as game:
        if all(name.lower() in _COMPUTERS for name in opening.seats):
            game.row.creator_id = None
        for number, name in enumerate(opening.seats, start=1):
            if level := _COMPUTERS.get(name.lower()):
                add_computer_seat(game, level)
            else:
                add_seat(game, name, user_id=number)
        game.row.hints = True
        terminal.learn_names(game)
        lobby.begin(game, None, None if opening.seed is None else f"play-{opening.seed}")


async def _is_running(table: Table) -> bool:
    holding = select(GameRow.id).where(GameRow.holds_channel == HOST.channel_id)
    async with table.database.reading() as session:
        return (await session.exec(holding)).first() is not None


async def _due(table: Table) -> Caller | None:
    async with table.look(HOST) as game:
        if game.state.due is None:
            return None
    seat = game.seats[game.state.seat]
    return replace(HOST, user_id=seat.user_id or HOST.user_id, name=seat.name)


def _next_line(caller: Caller) -> str | None:
    """None to stop. It blocks the event loop, which has nothing else to do by then."""
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        line = input(f"{caller.name}> ")
    except (EOFError, KeyboardInterrupt):
        output.print()
        return None
    finally:
        signal.signal(signal.SIGINT, handler)
    if not sys.stdin.isatty():
        output.print(line)
    return None if line.strip().lower() in ("quit", "exit") else line
