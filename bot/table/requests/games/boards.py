"""Choosing the board for a new game."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath

from bot.table.cooldowns import Effort
from bot.table.messages.message import Suggestion, Typing, Upload
from bot.table.messages.people import Caller
from bot.table.messages.refusals import Refusal, refusing_if_illegal
from bot.table.messages.spans import Code, Words, clipped, item
from bot.table.table import Table
from engine import Board, BoardError, read_board, shipped_board
from engine.boards import MOST_BYTES, shipped_names
from engine.text import matches, pick

_MOST_PROBLEMS = 12


async def chosen(table: Table, caller: Caller, name: str | None, file: Upload | None) -> Board:
    if name and file:
        raise Refusal("Give either a board's name or a board file, not both.")
    table.spend(caller, Effort.NEW_GAME)
    if file is None:
        return await board_named(table, name)
    data = await file.read(MOST_BYTES, "256 kB")
    with _refusing_if_unplayable():
        return await asyncio.to_thread(read_board, data, PurePath(file.name).stem)


async def board_named(table: Table, name: str | None) -> Board:
    """Without a name, the standard one."""
    if not name:
        return shipped_board()
    with _refusing_if_unplayable():
        return await asyncio.to_thread(_named, name, table.settings.boards)


async def board_names(table: Table, caller: Caller, typed: Typing) -> list[Suggestion]:
    names = await asyncio.to_thread(_on_offer, table.settings.boards)
    return [Suggestion(name, name) for name in names if matches(typed.text, name)]


def _on_offer(folder: Path | None) -> dict[str, Path | None]:
    """The host's boards are only ever looked up by name: no typed text becomes a path."""
    files = sorted(folder.glob("*.toml")) if folder else []
    own = {file.stem: file for file in files if file.is_file()}
    return {**dict.fromkeys(shipped_names()), **own}


def _named(text: str, folder: Path | None) -> Board:
    boards = _on_offer(folder)
    with refusing_if_illegal():
        name = pick(text, {name: name for name in boards}, "a board that I have")
    if (file := boards[name]) is None:
        return shipped_board(name)
    with file.open("rb") as source:
        return read_board(source.read(MOST_BYTES + 1), name)


@contextmanager
def _refusing_if_unplayable() -> Iterator[None]:
    try:
        yield
    except BoardError as error:
        raise Refusal(_problems(error)) from error


def _problems(error: BoardError) -> Words:
    shown = [item(clipped(each, 300)) for each in error.problems[:_MOST_PROBLEMS]]
    more = len(error.problems) - len(shown)
    rest = (f"…and {more} more, which ", Code("everest board check"), " lists.") if more else ()
    return "That board cannot be played yet:", shown, rest
