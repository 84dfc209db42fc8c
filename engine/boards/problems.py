"""How a board's author is told what is wrong with it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from engine.base.hexes import Hex
from engine.text import clipped, listed

MOST_PROBLEMS = 50

_LONGEST_QUOTE = 40


class Problem(NamedTuple):
    """One line of plain text, and the hexes that it is about."""

    text: str
    places: Sequence[Hex] = ()


class BoardError(Exception):
    """A board that cannot be used."""

    def __init__(self, *problems: str | Problem) -> None:
        super().__init__(*problems)
        self.found = [Problem(each) if isinstance(each, str) else each for each in problems]
        self.problems = tuple(each.text for each in self.found)

    def __str__(self) -> str:
        return "\n".join(self.problems)


class Problems:
    """Gathers problems to be told all at once, and gives up on a board that has too many."""

    def __init__(self) -> None:
        self._found: list[str | Problem] = []

    def add(self, problem: str | Problem) -> None:
        if len(self._found) == MOST_PROBLEMS:
            raise BoardError(*self._found, f"Those are only the first {MOST_PROBLEMS} problems.")
        self._found.append(problem)

    def extend(self, problems: Iterable[str | Problem]) -> None:
        for problem in problems:
            self.add(problem)

    def raise_any(self) -> None:
        if self._found:
            raise BoardError(*self._found)


def plain(text: str, longest: int = _LONGEST_QUOTE) -> str:
    """Text from a file, short enough for a message and with nothing invisible in it."""
    return "".join(
        each if each.isprintable() else ascii(each)[1:-1] for each in clipped(text, longest)
    )


def shown(value: object) -> str:
    """Any value from a file, as a message quotes it."""
    match value:
        case str():
            return f'"{plain(value)}"'
        case bool():
            return str(value).lower()
        case int() if abs(value) >= 10**_LONGEST_QUOTE:
            return "a huge number"
        case list():
            return "a list"
        case dict():
            return "a table"
    return str(value)


def about(name: str, place: str) -> str:
    """How a problem names a city: "Khumbu (F13)"."""
    return f"{plain(name)} ({plain(place)})" if name else f"The city at {plain(place)}"


def some(words: Sequence[str], most: int = 10) -> str:
    return listed(words if len(words) <= most else [*words[:most], f"{len(words) - most} more"])
