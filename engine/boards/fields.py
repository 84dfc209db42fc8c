"""Reading the keys and values of a TOML table, as loosely as people type them."""

import re
import unicodedata
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from difflib import get_close_matches
from enum import StrEnum
from typing import TypeAlias, TypeVar

from engine.base.hexes import Hex
from engine.base.track import link_between
from engine.board import Wall
from engine.boards.problems import Problems, shown
from engine.text import listed

T = TypeVar("T")
Default = TypeVar("Default")
Word = TypeVar("Word", bound=StrEnum)

Table: TypeAlias = Mapping[str, object]
Reader: TypeAlias = Callable[[object], T]

_SPELLINGS = {"colors": "colours"}
_ANSWERS = {"true": True, "yes": True, "false": False, "no": False}
_WHOLE_NUMBER = re.compile(r"[-+]?(?:\d{1,9}|\d{1,3}(?:[, ]\d{3}){1,2})")
_FEET_UNIT = re.compile(r"(?:feet|ft\.?|['\u2019\u2032])$", re.IGNORECASE)


class Unreadable(Exception):
    """A value of the wrong sort. Each argument completes a sentence that starts with its key."""

    @classmethod
    def because(cls, value: object, wanted: str) -> "Unreadable":
        return cls(f"has {shown(value)}, which is not {wanted}.")


class Fields:
    """One table of the file. What cannot be read becomes a problem, and reading goes on."""

    def __init__(self, table: Table, keys: Collection[str], owner: str, problems: Problems) -> None:
        self._owner = owner
        self._problems = problems
        self._values: dict[str, object] = {}
        for typed, value in table.items():
            key = tidy_key(typed)
            if key not in keys:
                self._guess(typed, value, keys)
            elif key in self._values:
                self._complain(f"{key} is given twice, once as {shown(typed)}.")
            else:
                self._values[key] = value

    def __contains__(self, key: str) -> bool:
        return key in self._values

    def required(self, key: str, read: Reader[T]) -> T | None:
        if key not in self:
            self._complain(f"{key} is missing.")
        return self.optional(key, read, None)

    def optional(self, key: str, read: Reader[T], default: Default) -> T | Default:
        try:
            return read(self._values[key]) if key in self else default
        except Unreadable as error:
            for fault in error.args:
                self._complain(f"{key} {fault}")
            return default

    def _guess(self, typed: str, value: object, keys: Collection[str]) -> None:
        """Read a misspelt key as the right one, so that it is not also reported as missing."""
        if nearest := _nearest(tidy_key(typed), keys):
            self._complain(f"{shown(typed)} is not a key. Did you mean {nearest}?")
            self._values.setdefault(nearest, value)
        else:
            self._complain(f"{shown(typed)} is not a key. The keys are {listed(keys)}.")

    def _complain(self, fault: str) -> None:
        self._problems.add(f"{self._owner}: {fault}")


def tidy_key(typed: str) -> str:
    key = re.sub("[ -]", "_", typed.strip().lower())
    return _SPELLINGS.get(key, key)


def text(value: object) -> str:
    if not isinstance(value, str):
        raise Unreadable.because(value, "text in quotes")
    return value


def name(value: object) -> str:
    typed = re.sub("[ \t]+", " ", text(value)).strip()
    # Normalising can take quadratic time, and a name this long is refused in any case.
    return unicodedata.normalize("NFC", typed) if len(typed) < 1000 else typed


def label(value: object) -> Hex:
    if isinstance(value, str) and (
        parts := re.fullmatch(r"([A-Z]{1,3}) ?0*([0-9]{1,4})", value.strip().upper())
    ):
        return parts[1] + parts[2]
    raise Unreadable.because(value, 'a hex label such as "E7"')


def wall(value: object) -> Wall:
    with suppress(Unreadable, ValueError):
        one, other = map(label, re.split("[-/|\u2010-\u2015]", text(value)))
        return link_between(one, other)
    raise Unreadable.because(value, 'a pair of hexes such as "E7-F7"')


def yes_or_no(value: object) -> bool:
    with suppress(KeyError):
        return _ANSWERS[str(value).strip().lower() if isinstance(value, str | bool) else ""]
    raise Unreadable.because(value, "true or false")


def whole_number(value: object) -> int:
    match value:
        case int() | float() if not isinstance(value, bool) and abs(value) < 1e9 and value % 1 == 0:
            return int(value)
        case str() if _WHOLE_NUMBER.fullmatch(value.strip()):
            return int(re.sub(r"[,\s]", "", value))
    raise Unreadable.because(value, "a whole number of at most nine digits")


def feet(value: object) -> int:
    try:
        return whole_number(_FEET_UNIT.sub("", value.strip()) if isinstance(value, str) else value)
    except Unreadable:
        raise Unreadable.because(
            value, 'a whole number of feet such as 28839 or "28,839"'
        ) from None


def one_of(words: type[Word]) -> Reader[Word]:
    def read(value: object) -> Word:
        try:
            return words(text(value).strip().lower())
        except (ValueError, Unreadable):
            raise Unreadable.because(value, listed(words, "or")) from None

    return read


def several(read_one: Reader[T]) -> Reader[tuple[T, ...]]:
    """Reads a list, or one text with commas or spaces between its items."""

    def read(value: object) -> tuple[T, ...]:
        items = value.replace(",", " ").split() if isinstance(value, str) else value
        if not isinstance(items, list):
            raise Unreadable.because(value, "a list in square brackets")
        found, faults = [], list[str]()
        for item in items:
            try:
                found.append(read_one(item))
            except Unreadable as error:
                faults += error.args
        if faults:
            raise Unreadable(*dict.fromkeys(faults))
        return tuple(found)

    return read


def table(value: object) -> Table:
    if not isinstance(value, dict):
        raise Unreadable.because(value, "a table in curly brackets")
    return value


def tables(value: object) -> tuple[Table, ...]:
    if not isinstance(value, list):
        raise Unreadable.because(value, "a list of tables")
    return several(table)(value)


def _nearest(typed: str, keys: Collection[str]) -> str | None:
    guesses = get_close_matches(typed[:40], keys, n=1)
    return guesses[0] if guesses else next((key for key in keys if key in typed), None)
