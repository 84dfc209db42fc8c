"""Autocomplete: only what the caller may legally do now."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from bot.table.messages import MENU_SIZE, Caller, Option, require_moderator
from bot.table.requests.play import require_turn
from bot.table.table import Table
from bot.table.wording.choices import describe, detour, main_moves, single_tiles, spelled
from bot.table.wording.text import matches
from engine import IllegalAction, Phase, State, notate, parse_action
from engine.actions import Build, Move
from engine.notation.names import places
from engine.rules.build import allows


async def moves(table: Table, caller: Caller, verb: str, typed: str) -> list[Option]:
    """Moves with this verb, or with any if it is empty. Values leave the verb out."""
    state = await _own_turn(table, caller)
    return move_options(state, verb, typed)


async def moves_for_another(table: Table, caller: Caller, typed: str) -> list[Option]:
    require_moderator(caller)
    async with table.look(caller) as game:
        game.require_running()
    return move_options(game.state, "", typed)


def move_options(state: State, verb: str, typed: str) -> list[Option]:
    candidates: Iterable[Move] = main_moves(state)
    typed_paths: Iterable[Move] = ()
    if state.phase is Phase.BUILD and verb in ("build", ""):
        candidates = chain(candidates, single_tiles(state))
        typed_paths = _paths_from(state, typed if verb else typed.removeprefix("build"))
    fitting = (
        move
        for move in candidates
        if notate(move).startswith(verb)
        and matches(typed, f"{spelled(state, move)} {notate(move)}")
    )
    return [
        Option(
            " ".join(filter(None, (describe(state, move), detour(state, move)))),
            notate(move).removeprefix(verb).strip(),
        )
        for move in islice(_distinct(chain(typed_paths, fitting)), MENU_SIZE)
    ]


async def resupply_colours(table: Table, caller: Caller, typed: str) -> list[Option]:
    drawn = dict.fromkeys((await _own_turn(table, caller)).drawn)
    return [Option(colour, colour) for colour in drawn if matches(typed, colour)]


async def resupply_cities(table: Table, caller: Caller, typed: str) -> list[Option]:
    state = await _own_turn(table, caller)
    cities = state.board.cities if state.drawn else ()
    options = (
        Option(f"{city.name} ({city.side.title()}, {city.hex})", city.hex) for city in cities
    )
    return [option for option in options if matches(typed, option.label)][:MENU_SIZE]


async def _own_turn(table: Table, caller: Caller) -> State:
    async with table.look(caller) as game:
        require_turn(game, caller)
        return game.state


def _paths_from(state: State, typed: str) -> Iterator[Build]:
    """The path as typed so far, and each way to take it one hex further."""
    texts = [typed]
    with suppress(IllegalAction):
        if named := places(typed.rpartition(";")[2], state.board):
            texts += (f"{typed} {hex_}" for hex_ in state.board.grid.neighbours[named[-1]] if hex_)
    for text in texts:
        with suppress(IllegalAction):
            move = parse_action(f"build {text}", state)
            if isinstance(move, Build) and allows(state, move):
                yield move


def _distinct(choices: Iterable[Move]) -> Iterator[Move]:
    seen: set[Move] = set()
    for move in choices:
        if move not in seen:
            seen.add(move)
            yield move
