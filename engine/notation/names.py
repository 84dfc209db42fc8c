"""The colours, actions and places that typed names stand for."""

import re
from collections.abc import Collection
from difflib import get_close_matches

from engine.base.goods import Colour
from engine.base.hexes import Hex
from engine.base.refusals import IllegalAction, Rule
from engine.board import Board
from engine.state import Special
from engine.text import fold, names_fitting, pick, quoted

_LINKING_WORDS = {"to", "from", "via", "on", "at", "and", "cube"}
_LONGEST_NAME_IN_WORDS = 8


def unclear(message: str) -> IllegalAction:
    return IllegalAction(message, Rule.NOTATION)


def colour_named(text: str) -> Colour:
    return pick(text, {colour.value: colour for colour in Colour}, "a cube colour")


def special_named(text: str) -> Special:
    return pick(text, {special.label: special for special in Special}, "an action")


def places(text: str, board: Board, likely: Collection[Hex] = ()) -> list[Hex]:
    """The cities and hexes in a text. A prefix that fits just one `likely` city means that one."""
    found = []
    for item in text.split(","):
        words = [word for word in re.split(r"[\s>→-]+", item) if fold(word)]
        while words:
            place, length = _first_place(words, board, likely)
            if place:
                found.append(place)
            words = words[length:]
    return found


def _first_place(words: list[str], board: Board, likely: Collection[Hex]) -> tuple[Hex | None, int]:
    cities = {city.name: city.hex for city in board.cities}
    whole_names = {fold(name): city for name, city in cities.items()}
    longest = min(len(words), _LONGEST_NAME_IN_WORDS)
    phrases = [(" ".join(words[:length]), length) for length in range(longest, 0, -1)]
    first = fold(words[0])

    for phrase, length in phrases:
        if (label := _as_label(phrase)) in board.terrain:
            return label, length
        if fold(phrase) in whole_names:
            return whole_names[fold(phrase)], length
    if first in _LINKING_WORDS:
        return None, 1
    for phrase, length in phrases:
        if names := names_fitting(phrase, cities):
            fitting = [name for name in names if cities[name] in likely] or names
            return pick(phrase, {name: cities[name] for name in fitting}, "a city"), length

    guesses = get_close_matches(first, whole_names, n=1)
    hint = f"Did you mean {board.name_of(whole_names[guesses[0]])}?" if guesses else None
    example = board.city_at[board.base_camps[0]]
    hint = hint or f"Use a name like {example.name} or a label like {example.hex}."
    raise unclear(f"{quoted(words[0])} is not a city or hex on this board. {hint}")


def _as_label(phrase: str) -> str:
    """A label may have a space after its letter, but "F1 2" is not F12."""
    return fold(phrase).upper() if re.fullmatch(r"([A-Za-z]+ )?\S+", phrase) else ""
