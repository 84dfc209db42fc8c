"""From a `Board`, finished or not, to a tidy file that reads back as the same board."""

import textwrap
from collections.abc import Iterable, Iterator

from msgspec import UNSET

from engine.base.hexes import column_label
from engine.board import Board, City, SummitRoute
from engine.boards.reading import STARTING_CUBES

_HEADING = """\
# A board for Age of Steam: Everest. In Discord, attach this file to the command that makes a game.
# In the map, . is open ground, x the Death Zone, # rock, _ sky, @ a city and = a Summit route."""


def write_board(board: Board) -> str:
    """The file, in the first version of the format that can hold the board."""
    letters = [column_label(column) for column in range(max(map(len, board.rows), default=0))]
    settings = (
        f"version = {board.version}",
        f"name = {_quoted(board.name)}",
        f"shifted_down = {_list(letters[not board.first_column_low :: 2])}",
        f"death_zone_above = {board.death_zone_above} # feet",
    )
    walls = " ".join(f"{_quoted('-'.join(wall))}," for wall in board.walls)
    parts = (
        _HEADING,
        "\n".join(settings),
        "\n".join(['map = """', *_diagram(letters, board.rows), '"""']),
        walls and _section("walls", textwrap.wrap(walls, 100, break_on_hyphens=False)),
        _section("route", map(_route, board.routes)),
        _section("city", _cities(board.cities)),
    )
    return "\n\n".join(filter(None, parts)) + "\n"


def _diagram(letters: list[str], rows: tuple[str, ...]) -> Iterator[str]:
    for number, row in [("", letters), *enumerate(rows, start=1)]:
        cells = (cell.ljust(len(letter)) for cell, letter in zip(row, letters, strict=False))
        yield f"{number:>2}  {' '.join(cells)}".rstrip()


def _route(route: SummitRoute) -> str:
    ends = f"step = {_quoted(route.step)}", f"summit = {_quoted(route.summit)}"
    return f'{{ side = "{route.side}", {ends[0]}, via = {_list(route.via)}, {ends[1]} }},'


def _cities(cities: tuple[City, ...]) -> Iterator[str]:
    """A line for each city, with the keys that all have in columns, and a gap between sides."""
    required = [
        (
            f"hex = {_quoted(city.hex)},",
            f"name = {_quoted(city.name)},",
            f'side = "{city.side}",',
            f"feet = {city.feet},",
        )
        for city in cities
    ]
    widths = [max(map(len, column)) for column in zip(*required, strict=True)]
    for index, (city, cells) in enumerate(zip(cities, required, strict=True)):
        if index and city.side is not cities[index - 1].side:
            yield ""
        yield f"{{ {' '.join(map(str.ljust, cells, widths))} {', '.join(_details(city))} }},"


def _details(city: City) -> Iterator[str]:
    yield f'kind = "{city.kind}"'
    if city.number is not None:
        yield f"number = {city.number}"
    if city.shade is not UNSET:
        yield f'shade = "{city.shade}"'
    if city.colours:
        yield f"colours = {_list(city.colours)}"
    if city.cubes != STARTING_CUBES.get(city.kind, 0):
        yield f"cubes = {city.cubes}"
    if city.death_zone is not UNSET:
        yield f"death_zone = {str(city.death_zone).lower()}"


def _section(key: str, lines: Iterable[str]) -> str:
    return "\n".join([f"{key} = [", *(line and f"  {line}" for line in lines), "]"])


def _list(words: Iterable[str]) -> str:
    return f"[{', '.join(map(_quoted, words))}]"


def _quoted(text: str) -> str:
    """A TOML string. Invisible characters are escaped, as reading a file drops them."""
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return '"' + "".join(c if c.isprintable() else f"\\U{ord(c):08X}" for c in escaped) + '"'
