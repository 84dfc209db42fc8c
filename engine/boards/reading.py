"""From a board file to a `Board`, or to everything that is wrong with it."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from engine.base.goods import Colour
from engine.board import Board, City, CityKind, Side, SummitRoute
from engine.boards import checks, fields
from engine.boards.diagram import is_first_column_low, read_rows
from engine.boards.document import parse
from engine.boards.fields import Fields, Table, Unreadable, one_of, several
from engine.boards.playability import climbing_problems
from engine.boards.problems import BoardError, Problems, about, plain

T = TypeVar("T")

VERSION = 1
"""The newest version of the format. Files of every earlier one must still open."""

_BOARD_KEYS = ("version", "name", "shifted_down", "death_zone_above", "map", "route", "city")
_CITY_KEYS = ("hex", "name", "side", "feet", "kind", "number", "colours", "cubes")
_ROUTE_KEYS = ("side", "step", "via", "summit")

_DEATH_ZONE_ABOVE = 28_000
_STARTING_CUBES = {CityKind.BASE: 4, CityKind.NUMBERED: 2, CityKind.NEW: 2}


def read_board(data: bytes, name: str) -> Board:
    """`name` is used if the file does not give one. Raises only `BoardError`."""
    document = parse(data)
    _require_known_version(document)
    problems = Problems()
    top = Fields(document, _BOARD_KEYS, "The board", problems)
    top.optional("version", _version, VERSION)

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
        death_zone_above=top.optional("death_zone_above", fields.feet, _DEATH_ZONE_ABOVE),
        rows=rows,
        cities=cities,
        routes=routes,
    )

    # A check runs only if what it looks at could be read, so that one slip is one problem.
    problems.extend(checks.listing_problems(board))
    if rows:
        problems.extend(checks.placing_problems(board))
    if rows and has_every_city:
        problems.extend(checks.omission_problems(board))
    if is_low is not None and has_every_city and has_every_route:
        problems.extend(checks.route_problems(board))
    if is_low is not None and len(cities) <= checks.MOST_CITIES:
        problems.extend(climbing_problems(board))
    problems.raise_any()
    return board


def _require_known_version(document: Table) -> None:
    """Checked first: the rest of a newer file would only give misleading problems."""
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
    cubes = city.optional("cubes", fields.whole_number, _STARTING_CUBES.get(kind, 0) if kind else 0)
    if place is None or name is None or side is None or feet is None or kind is None:
        return None
    if number is None and "number" in city:
        return None
    if colours is None:
        # Any colour will stand in for an unknown one, and lets the other checks see this city.
        colours = (Colour.RED,) if "colours" in city and kind in checks.COLOURED else ()
    return City(place, name, side, feet, kind, colours, number, cubes)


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
