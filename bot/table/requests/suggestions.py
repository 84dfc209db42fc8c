"""Autocomplete: only what the caller may legally do now."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from bot.table.messages import MENU_SIZE, Caller, Option, require_moderator
from bot.table.requests.play import require_turn
from bot.table.table import Table
from bot.table.wording.choices import UNLISTED_ROUTES, offered, single_tiles, spelled
from bot.table.wording.labels import LABEL_LENGTH, label_for
from bot.table.wording.move_codes import exact_code
from bot.table.wording.text import matches
from engine import IllegalAction, Phase, State, notate
from engine.actions import Move, PlaceCube
from engine.board import City
from engine.notation.loose.legality import is_legal
from engine.notation.loose.likely import likely_moves
from engine.notation.loose.reading import read_typed
from engine.notation.loose.words import words_of

_WITH_A_NUMBER = ("shares", "bid")
_LONGEST_SEARCH = 300
_LONGEST_NAME = 40


async def moves(table: Table, caller: Caller, verb: str, typed: str) -> list[Option]:
    """Moves with this verb, or with any if it is empty. Values leave the verb out."""
    state = await _own_turn(table, caller)
    return await table.thinker.search(caller.guild_id, move_options, state, verb, typed)


async def moves_for_another(table: Table, caller: Caller, typed: str) -> list[Option]:
    require_moderator(caller)
    async with table.look(caller) as game:
        game.require_running()
    return await table.thinker.search(caller.guild_id, move_options, game.state, "", typed)


def move_options(state: State, verb: str, typed: str) -> list[Option]:
    """This searches the position, so it is not for the event loop."""
    if len(typed) > _LONGEST_SEARCH:
        return []
    is_cut_short = verb in ("deliver", "") and not offered(state).is_complete
    notice = [Option(UNLISTED_ROUTES, UNLISTED_ROUTES)] * is_cut_short
    fitting = (move for move in _fitting(state, verb, typed) if notate(move).startswith(verb))
    chosen = islice(_distinct(fitting), MENU_SIZE - len(notice))
    return [*(_option(state, move, verb) for move in chosen), *notice]


async def resupply_colours(table: Table, caller: Caller, typed: str) -> list[Option]:
    drawn = dict.fromkeys((await _own_turn(table, caller)).drawn)
    return [Option(colour, colour) for colour in drawn if matches(typed[:_LONGEST_SEARCH], colour)]


async def resupply_cities(table: Table, caller: Caller, typed: str) -> list[Option]:
    state = await _own_turn(table, caller)
    return await table.thinker.search(caller.guild_id, city_options, state, typed)


def city_options(state: State, typed: str) -> list[Option]:
    cities = state.board.cities if state.drawn and len(typed) <= _LONGEST_SEARCH else ()
    fitting = (city for city in cities if matches(typed, _city_label(city)))
    return [_city_option(state, city) for city in islice(fitting, MENU_SIZE)]


async def _own_turn(table: Table, caller: Caller) -> State:
    async with table.look(caller) as game:
        require_turn(game, caller)
        return game.state


def _city_label(city: City) -> str:
    return f"{city.name} ({city.side.title()}, {city.hex})"


def _city_option(state: State, city: City) -> Option:
    """By its hex alone, if its name would be misread after the colour."""
    label, moves = _city_label(city), [PlaceCube(colour, city.hex) for colour in state.drawn]
    meant = list(_read(state, [f"resupply {colour} {label}" for colour in state.drawn]))
    return Option(label if meant == moves else city.hex, city.hex)


def _option(state: State, move: Move, verb: str) -> Option:
    value = notate(move).removeprefix(verb).strip()
    if verb in _WITH_A_NUMBER:  # Discord's Android client checks a number against its label.
        return Option(value, value)
    code = value if len(value) <= LABEL_LENGTH else exact_code(state, move)
    return Option(label_for(state, move, verb), code)


def _fitting(state: State, verb: str, typed: str) -> Iterator[Move]:
    """What the text means already, then what it begins, or failing those what it is near."""
    text = f"{verb} {typed}"
    candidates: Iterable[Move] = offered(state).moves
    texts = [text] if typed.strip() else []
    if state.phase is Phase.BUILD and verb in ("build", ""):
        candidates = chain(candidates, single_tiles(state))
        texts += _one_hex_further(state, text)
    begun = (m for m in candidates if matches(typed, f"{spelled(state, m)} {notate(m)}"))
    found = chain(_read(state, texts), begun)
    if first := next(found, None):
        yield first
        yield from found
    elif verb not in _WITH_A_NUMBER:
        yield from likely_moves(text, state)


def _read(state: State, texts: list[str]) -> Iterator[Move]:
    for text in texts:
        with suppress(IllegalAction):
            if is_legal(state, move := read_typed(text, state)):
                yield move


def _one_hex_further(state: State, text: str) -> list[str]:
    words = words_of(text[-_LONGEST_NAME:], state.board)
    ends = [place for word in words[-1:] for place in word.places]
    onward = state.board.grid.neighbours[ends[0]] if len(ends) == 1 else ()
    return [f"{text} {place}" for place in onward if place]


def _distinct(choices: Iterable[Move]) -> Iterator[Move]:
    seen: set[Move] = set()
    for move in choices:
        if move not in seen:
            seen.add(move)
            yield move
