"""Cubes, the goods display and goods growth."""

from collections.abc import Container, Iterator, Mapping
from enum import StrEnum
from typing import NamedTuple, TypeAlias

from msgspec import Struct


class Colour(StrEnum):
    RED = "red"
    BLUE = "blue"
    PURPLE = "purple"
    YELLOW = "yellow"
    BLACK = "black"


Cubes: TypeAlias = tuple[Colour, ...]

Display: TypeAlias = Mapping[str, Cubes]
"""Columns "light1" to "dark6" and "A" to "H", each with its top cube first."""

ALL_CUBES: Mapping[Colour, int] = {
    Colour.RED: 20,
    Colour.BLUE: 20,
    Colour.PURPLE: 20,
    Colour.YELLOW: 20,
    Colour.BLACK: 16,
}

CUBE_COUNT = sum(ALL_CUBES.values())
"""How many cubes the game has."""

NUMBERED_COLUMN_CUBES = 3


class NewCity(NamedTuple):
    colour: Colour
    under: str
    """The numbered column whose die also feeds this city."""


NEW_CITIES: Mapping[str, NewCity] = {
    "A": NewCity(Colour.RED, "light3"),
    "B": NewCity(Colour.BLUE, "light4"),
    "C": NewCity(Colour.BLACK, "light5"),
    "D": NewCity(Colour.BLACK, "light6"),
    "E": NewCity(Colour.YELLOW, "dark1"),
    "F": NewCity(Colour.PURPLE, "dark2"),
    "G": NewCity(Colour.BLACK, "dark3"),
    "H": NewCity(Colour.BLACK, "dark4"),
}


class Dice(Struct, frozen=True):
    light: tuple[int, ...]
    dark: tuple[int, ...]


def grow(
    display: Display, dice: Dice, new_cities: Container[str]
) -> tuple[Display, list[tuple[str, Colour]]]:
    """The display after a roll, and each cube that left it with its column."""
    after = dict(display)
    taken = []
    for column in _columns_rolled(dice, new_cities):
        if cubes := after.get(column):
            taken.append((column, cubes[0]))
            after[column] = cubes[1:]
    return after, taken


def without_cube(cubes: Cubes, colour: Colour) -> Cubes:
    index = cubes.index(colour)
    return cubes[:index] + cubes[index + 1 :]


def _columns_rolled(dice: Dice, new_cities: Container[str]) -> Iterator[str]:
    for shade, rolls in (("light", dice.light), ("dark", dice.dark)):
        for roll in rolls:
            column = f"{shade}{roll}"
            yield column
            for letter, new_city in NEW_CITIES.items():
                if new_city.under == column and letter in new_cities:
                    yield letter
