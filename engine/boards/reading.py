"""From a board file to a `Board`."""

import tomllib
from typing import Any

import msgspec

from engine.board import Board, CityKind
from engine.boards.problems import BoardError

MOST_BYTES = 256 * 1024

_STARTING_CUBES = {CityKind.BASE: 4, CityKind.NUMBERED: 2, CityKind.NEW: 2}


def read_board(data: bytes, name: str) -> Board:
    """`name` is used if the file does not give one."""
    try:
        document: dict[str, Any] = tomllib.loads(data.decode("utf-8-sig"))
        _, *rows = (line.split() for line in document["map"].strip().splitlines())
        fields = {
            "name": document.get("name", name.title()),
            "first_column_low": "A" in document["shifted_down"],
            "death_zone_above": document["death_zone_above"],
            "rows": ["".join(symbols) for _, *symbols in rows],
            "cities": [
                {"cubes": _STARTING_CUBES.get(city["kind"], 0), **city} for city in document["city"]
            ],
            "routes": document["route"],
        }
        return msgspec.convert(fields, Board)
    except (ValueError, KeyError) as error:
        raise BoardError(f"The board file cannot be read: {error}") from error
