"""From a board file to a `Board`, or to everything that is wrong with it."""

import re
import tomllib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple, TypeVar

from msgspec import UNSET

from engine.base.goods import Colour
from engine.base.hexes import column_label
from engine.board import Board, City, CityKind, Shade, Side, SummitRoute, Terrain
from engine.boards import checks, fields
from engine.boards.checks import SYMBOLS, size_problems, symbol_problems
from engine.boards.fields import Fields, Table, Unreadable, one_of, several
from engine.boards.problems import BoardError, Problems, about, plain, shown
from engine.text import text_of

T = TypeVar("T")

VERSION = 2
"""The newest version of the format. Files of every earlier one must still open."""

_BOARD_KEYS = (
    *("version", "name", "shifted_down", "death_zone_above"),
    *("map", "walls", "route", "city"),
)
_CITY_KEYS = (
    *("hex", "name", "side", "feet", "kind", "number", "colours", "cubes"),
    *("death_zone", "shade"),
)
_ROUTE_KEYS = ("side", "step", "via", "summit")

DEATH_ZONE_ABOVE = 28_000
STARTING_CUBES = {CityKind.BASE: 4, CityKind.NUMBERED: 2, CityKind.NEW: 2}

MOST_BYTES = 256 * 1024

_ODD_SPACES = re.compile("[\u00a0\u2000-\u200a\u202f\u3000]")
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff\x1a\x80-\x9f]")
# tomllib takes quadratic time over a dotted key. A row of the map can pass for 20 parts of one.
_ENDLESS_KEY = re.compile(
    r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){32}"""
)
_HINTS = {
    "^```": "Delete the lines of backticks.",
    "[\u2018\u2019\u201c\u201d\u201e]": 'Use straight quotes, as in "Khumbu".',
    r"=\s*\d+[, ]\d{3}\b": 'Write a number as 28839 or "28,839".',
    r"[=\[]\s*(?!true|false)[A-Za-z]\w*\s*(?:[,}]|$)": "Text needs quotes around it.",
    r"^\s*\{": "Check the commas, quotes and brackets here and on the line above.",
}
_LONGEST_LINE_SHOWN = 140


class _Reading(NamedTuple):
    """A board as far as it could be read, and which of its parts are whole."""

    board: Board
    has_grid: bool
    has_every_city: bool
    has_every_route: bool


def read_board(data: bytes, name: str) -> Board:
    """Read a board file, or raise `BoardError`. `name` is used if the file gives none."""
    problems = Problems()
    board, has_grid, has_every_city, has_every_route = _read(data, name, problems)

    # A check runs only if what it looks at could be read, so that one slip is one problem.
    problems.extend(checks.listing_problems(board))
    if board.rows:
        problems.extend(checks.placing_problems(board))
    if board.rows and has_every_city:
        problems.extend(checks.omission_problems(board))
    if has_grid and has_every_city and has_every_route:
        problems.extend(checks.route_problems(board))
    if has_grid:
        problems.extend(checks.wall_problems(board))
    if has_grid and len(board.cities) <= checks.MOST_CITIES:
        problems.extend(checks.climbing_problems(board))
    problems.raise_any()
    return board


def read_draft(data: bytes, name: str) -> Board:
    """Read a board that may be unfinished, so long as all that the file says fits on its map."""
    problems = Problems()
    board = _read(data, name, problems).board
    problems.raise_any()
    places = {city.hex for city in board.cities}
    places.update(*((route.step, *route.via, route.summit) for route in board.routes))
    fits = places <= board.terrain.keys() and len(board.cities) <= checks.MOST_CITIES
    if fits and all(checks.is_a_hex_side(board, wall) for wall in board.walls):
        return board
    return read_board(data, name)  # Which refuses it, and says why.


def _read(data: bytes, name: str, problems: Problems) -> _Reading:
    document = parse(data)
    _require_known_version(document)
    top = Fields(document, _BOARD_KEYS, "The board", problems)
    version = top.optional("version", _version, VERSION)

    diagram = top.required("map", fields.text)
    rows = () if diagram is None else read_rows(diagram, problems)
    shifted = top.required("shifted_down", several(fields.text))
    is_low = None
    if rows and shifted is not None:
        is_low = is_first_column_low(shifted, len(rows[0]), problems)
    cities, has_every_city = _read_each(top, "city", _read_city, problems)
    routes, has_every_route = _read_each(top, "route", _read_route, problems)
    board = Board(
        name=top.optional("name", fields.name, "") or _name_from_file(name),
        first_column_low=bool(is_low),
        death_zone_above=top.optional("death_zone_above", fields.feet, DEATH_ZONE_ABOVE),
        rows=rows,
        cities=cities,
        routes=routes,
        walls=tuple(sorted(set(top.optional("walls", several(fields.wall), ())))),
    )
    if version < board.version:
        problems.add(f"The board: walls, death_zone and shade need version = {board.version}.")
    return _Reading(board, is_low is not None, has_every_city, has_every_route)


def _require_known_version(document: Table) -> None:
    """Refuse a newer file at once, as the rest of it would only give misleading problems."""
    with suppress(Unreadable):
        if (version := _version(_peek(document, "version"))) > VERSION:
            raise BoardError(
                f"This board is in version {version} of the format, and this Everest reads "
                f"only up to version {VERSION}. Upgrade Everest to play on it."
            )


def _version(value: object) -> int:
    if (version := fields.whole_number(value)) < 1:
        raise Unreadable.because(value, "a version: the first is 1")
    return version


def _name_from_file(stem: str) -> str:
    name = fields.name("".join(filter(str.isprintable, stem)))
    return (name[:1].upper() + name[1:])[: checks.LONGEST_NAME].strip() or "Untitled"


def _read_each(
    top: Fields, key: str, read: Callable[[Table, int, Problems], T | None], problems: Problems
) -> tuple[tuple[T, ...], bool]:
    """The entries of a list that could be read, and whether that is all of them."""
    tables = top.required(key, fields.tables)
    entries = [read(table, position, problems) for position, table in enumerate(tables or (), 1)]
    return tuple(filter(None, entries)), tables is not None and None not in entries


def _read_city(table: Table, position: int, problems: Problems) -> City | None:
    match _peek(table, "name"), _peek(table, "hex"):
        case str(typed_name), str(typed_hex):
            owner = about(typed_name.strip(), typed_hex.strip().upper())
        case (str(typed), _) | (_, str(typed)):
            owner = f"City {position} ({plain(typed)})"
        case _:
            owner = f"City {position}"
    city = Fields(table, _CITY_KEYS, owner, problems)
    place = city.required("hex", fields.label)
    name = city.required("name", fields.name)
    side = city.required("side", one_of(Side))
    feet = city.required("feet", fields.feet)
    kind = city.required("kind", one_of(CityKind))
    colours = city.optional("colours", several(one_of(Colour)), None)
    number = city.optional("number", fields.whole_number, None)
    cubes = city.optional("cubes", fields.whole_number, STARTING_CUBES.get(kind, 0) if kind else 0)
    death_zone = city.optional("death_zone", fields.yes_or_no, UNSET)
    shade = city.optional("shade", one_of(Shade), UNSET)
    if place is None or name is None or side is None or feet is None or kind is None:
        return None
    if number is None and "number" in city:
        return None
    if colours is None:
        # Any colour will stand in for an unknown one, and lets the other checks see this city.
        colours = (Colour.RED,) if "colours" in city and kind in checks.COLOURED else ()
    return City(place, name, side, feet, kind, colours, number, cubes, death_zone, shade)


def _read_route(table: Table, position: int, problems: Problems) -> SummitRoute | None:
    route = Fields(table, _ROUTE_KEYS, f"Route {position}", problems)
    side = route.required("side", one_of(Side))
    step = route.required("step", fields.label)
    via = route.optional("via", several(fields.label), None) if "via" in route else ()
    summit = route.required("summit", fields.label)
    if side is None or step is None or via is None or summit is None:
        return None
    return SummitRoute(side, step, via, summit)


def _peek(table: Table, key: str) -> object:
    return next((value for typed, value in table.items() if fields.tidy_key(typed) == key), None)


def parse(data: bytes) -> dict[str, object]:
    if len(data) > MOST_BYTES:
        raise BoardError(f"The file is too large: a board takes at most {MOST_BYTES // 1024} kB.")
    text = _INVISIBLE.sub("", _ODD_SPACES.sub(" ", re.sub(r"\r+\n?", "\n", text_of(data))))
    if "\0" in text:
        raise BoardError("The file is not text. A board is a TOML file, saved as UTF-8.")
    if _ENDLESS_KEY.search(text):
        raise BoardError(
            "The file is not a board: it has a key, or a row of the map, far too long."
        )
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise BoardError(_explain(str(error), text)) from None
    except (ValueError, RecursionError):
        raise BoardError("The file is not a board: a value is too long or too deep.") from None
    if not document:
        raise BoardError("The file is empty. A board needs shifted_down, map, route and city.")
    return document


def _explain(complaint: str, text: str) -> str:
    problem = f"The file is not valid TOML: {plain(complaint, _LONGEST_LINE_SHOWN)}."
    if not (place := re.search(r"\(at line (\d+), column \d+\)$", complaint)):
        return f"{problem} Look for a quote or a bracket that is never closed."
    line = plain(" ".join(text.split("\n")[int(place[1]) - 1].split()), _LONGEST_LINE_SHOWN)
    hint = next((f" {hint}" for sign, hint in _HINTS.items() if re.search(sign, line)), "")
    return f"{problem}{hint} The line reads: {line}"


def read_rows(diagram: str, problems: Problems) -> tuple[str, ...]:
    """The symbols of each row, or no rows if it is unclear which hex a symbol stands for."""
    header, *lines = [line.split() for line in diagram.splitlines() if line.strip()] or [[]]
    rows = tuple("".join(symbols).replace("X", "x") for _, *symbols in lines)
    if faults := [*size_problems(len(header), len(rows))] or [*_label_problems(header, lines)]:
        problems.extend(faults)
        return ()
    problems.extend(symbol_problems(rows))
    # An unknown symbol passes for open ground, so that the rest can still be checked.
    return tuple("".join(each if each in SYMBOLS else Terrain.OPEN for each in row) for row in rows)


def is_first_column_low(shifted: Sequence[str], columns: int, problems: Problems) -> bool | None:
    """Whether column A is shifted down. None if the list fits neither way of staggering."""
    letters = [column_label(column) for column in range(columns)]
    given = {column.strip().upper() for column in shifted}
    is_low = len(given.intersection(letters[::2])) > len(given.intersection(letters[1::2]))
    expected = set(letters[::2] if is_low else letters[1::2])
    if given == expected:
        return is_low
    rule = "It must list every second column of the map, starting from A or from B."
    for column in sorted(given ^ expected):
        fault = "should not have" if column in given else "lacks"
        problems.add(f"The board: shifted_down {fault} {shown(column)}. {rule}")
    return None


def _label_problems(header: list[str], lines: list[list[str]]) -> Iterator[str]:
    for column, typed in enumerate(header):
        if typed.upper() != column_label(column):
            yield (
                f"The map's first line has {shown(typed)} where {column_label(column)} should be. "
                "It letters the columns in order, with spaces between: A to Z, then AA, AB."
            )
            return
    for number, (typed, *symbols) in enumerate(lines, start=1):
        if typed.lstrip("0") != str(number):
            yield f"Row {number} of the map must start with {number}, not {shown(typed)}."
            return
        if (width := len("".join(symbols))) != len(header):
            yield f"Row {number} of the map has {width} hexes, but there are {len(header)} columns."
