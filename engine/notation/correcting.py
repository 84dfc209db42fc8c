"""Suggesting corrections while one is being typed."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain, zip_longest

from engine.actions import Correct
from engine.base.goods import Colour
from engine.base.hexes import Hex
from engine.base.refusals import IllegalAction
from engine.base.tiles import SHAPES
from engine.board import CityKind
from engine.corrections import Change, Holding, MoveCube, SetClimber, SetHolding, SetTile
from engine.notation.loose.corrections import Names, read_correction
from engine.rules.correcting import correct
from engine.state import State
from engine.text import matches


def suggest_corrections(typed: str, state: State, names: Names, longest: int) -> Iterator[str]:
    """Sound corrections that fit what is typed, each in words that `read_correction` reads as it.

    What the text already means is first, and then the kinds of change take turns.
    """

    def fitting(changes: Iterator[Change]) -> Iterator[Change]:
        for change in changes:
            aliases = " ".join(_aliases(change, names))
            words = f"{_spelled(state, change, aliases, state.board.name_of)} {_kind(change)}"
            if matches(typed, words) and _is_sound(state, change):
                yield change

    meant: list[Change] = []
    with suppress(IllegalAction):
        meant.append(read_correction(typed, state, names).change)
    if meant and not _is_sound(state, meant[0]):
        return  # Something else that merely looks like it would be a trap.
    kinds = (_holdings(state, typed), _climbers(state), _cubes(state), _tiles(state, typed))
    others = filter(None, chain.from_iterable(zip_longest(*map(fitting, kinds))))
    for change in chain(meant, (each for each in others if each not in meant)):
        if wording := _wording(state, change, names, longest):
            yield wording


def _holdings(state: State, typed: str) -> Iterator[Change]:
    found = re.search(r"([+-])\s*\$?([0-9]{0,4})", typed)
    steps = [int(found[1] + (found[2] or "1"))] if found else [1, -1]
    for step in steps:
        for holding in Holding:
            for seat in state.order:
                yield SetHolding(seat, holding, getattr(state.players[seat], holding) + step)


def _climbers(state: State) -> Iterator[Change]:
    """Those that are nearest in height to where a climber is come first."""
    cities = state.board.city_at
    changes = []
    for seat in state.order:
        for climber in state.players[seat].climbers:
            assert climber.at
            here = cities[climber.at]
            for city in cities.values():
                summited = climber.summited or city.kind is CityKind.SUMMIT
                summited = not climber.summited if city is here else summited
                remoteness = city.side is not here.side, abs(city.feet - here.feet)
                changes.append((remoteness, SetClimber(seat, climber.side, city.hex, summited)))
    return (change for _, change in sorted(changes, key=lambda each: each[0]))


def _cubes(state: State) -> Iterator[Change]:
    lying = [(c, city) for city, cubes in state.cubes.items() for c in dict.fromkeys(cubes)]
    yield from (MoveCube(c, None, city) for city in state.cubes for c in Colour if state.bag[c])
    yield from (MoveCube(colour, city, None) for colour, city in lying)
    yield from (MoveCube(colour, city, end) for colour, city in lying for end in state.cubes)


def _tiles(state: State, typed: str) -> Iterator[Change]:
    """Any tile for a hex that has been named. Until then, straight ones, to show the form."""
    named = [word for word in typed.upper().split() if word in state.board.ground][:1]
    yield from (SetTile(place, ()) for place in sorted(state.tiles))
    for place in named or sorted(state.board.ground):
        yield from (SetTile(place, tile) for tile in (SHAPES if named else [((0, 3),)]))


def _is_sound(state: State, change: Change) -> bool:
    try:
        correct(state, Correct(change))
    except IllegalAction:
        return False
    return True


def _wording(state: State, change: Change, names: Names, longest: int) -> str | None:
    for place_name in (state.board.name_of, str):
        for player in _aliases(change, names):
            wording = _spelled(state, change, player, place_name)
            with suppress(IllegalAction):
                is_exact = read_correction(wording, state, names).change == change
                if is_exact and len(wording) <= longest:
                    return wording
    return None


def _aliases(change: Change, names: Names) -> list[str]:
    return list(names[change.seat]) if isinstance(change, SetHolding | SetClimber) else [""]


def _kind(change: Change) -> str:
    """Words that may be typed for it, although its wording lacks them."""
    return {SetClimber: "move", SetTile: "lay replace track"}.get(type(change), "")


def _spelled(state: State, change: Change, player: str, name: Callable[[Hex], str]) -> str:
    match change:
        case SetHolding(seat, holding, amount):
            return f"{player} {holding} {amount - getattr(state.players[seat], holding):+}"
        case MoveCube(colour, start, end):
            verb = "move" if start and end else "add" if end else "remove"
            way = (f" from {name(start)}" if start else "") + (f" to {name(end)}" if end else "")
            return f"{verb} {colour} cube{way}"
        case SetClimber(seat, side, city, summited):
            old, words = state.players[seat].climber(side), [player, side.title(), "climber"]
            words += [f"to {name(city)}"] * (city != old.at)
            words += ["summited" if summited else "not summited"] * (summited != old.summited)
            return " ".join(words)
        case SetTile(place, tile):
            around = [name(each or "") for each in state.board.grid.neighbours[place]]
            tracks = " and ".join(f"{around[one]} to {around[other]}" for one, other in tile)
            return f"tile {place}: {tracks}" if tile else f"remove tile {place}"
