"""What can be wrong with a board.

Exported games carry their boards, so these checks may be relaxed but never tightened.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise

from engine.base.goods import CUBE_COUNT, NEW_CITIES
from engine.base.hexes import Hex, column_label, steps_from
from engine.base.track import link_between
from engine.board import Board, City, CityKind, Side, SummitRoute, Terrain, Wall
from engine.boards.problems import Problem, Problems, about, plain, shown, some
from engine.text import counted, fold

LONGEST_EDGE = 40
LONGEST_NAME = 32
MOST_CITIES = 40
MOST_FEET = 999_999
SYMBOLS = tuple(Terrain)
COLOURED = (CityKind.BASE, CityKind.NUMBERED, CityKind.SUMMIT)
"""The kinds of city that have colours printed on them, and may have a goods column."""

_DIE_FACES = range(1, 7)
# Control codes, line breaks, changes of writing direction and halves of surrogate pairs.
_UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
KINDS = {
    CityKind.BASE: "Base Camp",
    CityKind.NUMBERED: "numbered city",
    CityKind.NEW: "New City",
    CityKind.STEP: "Step",
    CityKind.SUMMIT: "Summit",
}


def require_sound(board: Board) -> None:
    """Raise `BoardError` unless a board is safe to use. It may still be impossible to climb."""
    problems = Problems()
    problems.extend(_shape_problems(board.rows))
    problems.raise_any()
    checks = listing_problems, placing_problems, omission_problems, route_problems, wall_problems
    for check in checks:
        problems.extend(check(board))
    problems.raise_any()


def size_problems(columns: int, rows: int) -> Iterator[str]:
    if not (columns and rows):
        yield "The map is empty. It needs a line of column letters, then a line for each row."
    elif max(columns, rows) > LONGEST_EDGE:
        size = f"{counted(columns, 'column')} by {counted(rows, 'row')}"
        yield f"The map is {size}, and the most is {LONGEST_EDGE} by {LONGEST_EDGE}."


def symbol_problems(rows: Sequence[str]) -> Iterator[str]:
    unknown = defaultdict(list)
    for number, row in enumerate(rows, start=1):
        for column, symbol in enumerate(row):
            if symbol not in SYMBOLS:
                unknown[symbol].append(f"{column_label(column)}{number}")
    for symbol, places in unknown.items():
        yield f"The map has {shown(symbol)} at {some(places)}. Its symbols are {' '.join(SYMBOLS)}"


def listing_problems(board: Board) -> Iterator[Problem]:
    """What is wrong with the names, numbers and cities, whatever the map looks like."""
    faults = [*_name_faults(board.name), *_feet_faults("death_zone_above", board.death_zone_above)]
    yield from (Problem(f"The board: {fault}") for fault in faults)
    if len(board.cities) > MOST_CITIES:
        yield Problem(f"The board has {len(board.cities)} cities, and the most is {MOST_CITIES}.")
    for city in board.cities:
        yield from (Problem(f"{_about(city)}: {fault}", [city.hex]) for fault in _city_faults(city))

    for cities in _sharing(board, lambda city: city.hex):
        yield _problem(cities, "are on the same hex.")
    for cities in _sharing(board, _as_typed):
        yield _problem(cities, "have the same name, once capitals, accents and spaces are ignored.")
    for cities in _sharing(board, lambda city: city.column):
        yield _problem(cities, f"have the same goods column: {cities[0].half} {cities[0].number}.")

    sites = [plain(city.hex) for city in board.cities if city.kind is CityKind.NEW]
    if len(sites) > len(NEW_CITIES):
        text = f"There are {len(NEW_CITIES)} New City tiles, but {len(sites)} sites: {some(sites)}."
        yield Problem(text, sites)
    if (needed := board.cubes_needed) > CUBE_COUNT:
        on_cities = sum(city.cubes for city in board.cities)
        yield Problem(
            f"Set-up needs {needed} cubes, and the game has {CUBE_COUNT}: {on_cities} on cities "
            f"and {needed - on_cities} in the goods display. Start some cities with fewer cubes."
        )


def placing_problems(board: Board) -> Iterator[Problem]:
    """Where the cities and the map disagree."""
    corner = board.grid.labels[board.grid.columns - 1, board.grid.rows - 1]
    for city in board.cities:
        if (symbol := board.terrain.get(city.hex)) is None:
            yield _problem([city], f"is off the map, which runs from A1 to {corner}.")
        elif symbol is not Terrain.CITY:
            yield _problem([city], f'is on a hex that the map shows as "{symbol}", not "@".')
        if (label := _as_typed(city).upper()) in board.terrain:
            yield _problem([city], f"needs another name: a move would read it as the hex {label}.")


def omission_problems(board: Board) -> Iterator[Problem]:
    """The cities that ought to be listed and are not."""
    for place, symbol in board.terrain.items():
        if symbol is Terrain.CITY and place not in board.city_at:
            yield Problem(f'The map has "@" at {place}, but no city has that hex.', [place])
    for side in Side:
        if not any(city.side is side and city.kind is CityKind.BASE for city in board.cities):
            yield Problem(f"{side.title()} has no Base Camp, and needs at least one.")


def route_problems(board: Board) -> Iterator[Problem]:
    for side in Side:
        if (count := sum(route.side is side for route in board.routes)) == 0:
            yield Problem(f"{side.title()} needs a Summit route, from a Step to a Summit.")
        elif count > 1:
            yield Problem(f"{side.title()} has {count} Summit routes, and needs exactly one.")
        summits = [c for c in board.cities if c.side is side and c.kind is CityKind.SUMMIT]
        if len(summits) > 1:
            yield _problem(summits, f"are Summits, and {side.title()} can have only one Summit.")
    crossed: set[Hex] = set()
    for route in board.routes:
        owner = f"The {route.side.title()} route"
        for fault, places in _route_faults(board, route):
            yield Problem(f"{owner}: {fault}", places)
        for place in route.via:
            if place in crossed:
                text = f"{owner}: via has {plain(place)}, which a route already crosses."
                yield Problem(text, [place])
            crossed.add(place)


def wall_problems(board: Board) -> Iterator[Problem]:
    ways = ((route.step, *route.via, route.summit) for route in board.routes)
    printed = {link_between(*pair) for way in ways for pair in pairwise(way)}
    for wall in board.walls:
        owner = f"The wall between {plain(wall[0])} and {plain(wall[1])}"
        if not is_a_hex_side(board, wall):
            yield Problem(f"{owner} needs two hexes of the map that touch.", wall)
        elif wall in printed:
            yield Problem(f"{owner} crosses a Summit route.", wall)


def is_a_hex_side(board: Board, wall: Wall) -> bool:
    one, other = wall
    return one < other and other in board.grid.neighbours.get(one, ())


def _shape_problems(rows: Sequence[str]) -> Iterator[str]:
    widths = set(map(len, rows))
    if len(widths) > 1:
        yield "The rows of the map are not all the same length."
    else:
        yield from [*size_problems(max(widths, default=0), len(rows))] or symbol_problems(rows)


def _city_faults(city: City) -> Iterator[str]:
    kind = KINDS[city.kind]
    yield from _name_faults(city.name)
    if not _as_typed(city):
        yield "the name needs a letter or a digit, so that players can type it."
    if "," in city.name or ";" in city.name:
        yield "the name cannot have a comma or a semicolon, which separate the parts of a move."
    yield from _feet_faults("feet", city.feet)
    if city.cubes < 0:
        yield f"cubes is {city.cubes}, and cannot be less than 0."

    if city.kind in COLOURED and not city.colours:
        yield f"a {kind} needs colours: at least one."
    if city.kind not in COLOURED and city.colours:
        yield f"a {kind} has no colours of its own, so leave colours out."
    for colour in dict.fromkeys(city.colours):
        if city.colours.count(colour) > 1:
            yield f"colours has {colour} more than once."

    if city.number is None:
        if city.kind is CityKind.NUMBERED:
            yield f"a {kind} needs a number from 1 to 6, for its goods column."
    elif city.kind not in COLOURED:
        yield f"a {kind} has no numbered goods column, so leave number out."
    elif city.number not in _DIE_FACES:
        yield f"number is {city.number}, but goods columns run from 1 to 6."


def _name_faults(name: str) -> Iterator[str]:
    if len(name) > LONGEST_NAME:
        yield f"the name has {len(name)} characters, and the most is {LONGEST_NAME}."
    if _UNPRINTABLE.search(name):
        yield "the name must be one line of ordinary text."


def _feet_faults(key: str, feet: int) -> Iterator[str]:
    if abs(feet) > MOST_FEET:
        yield f"{key} is {feet:,}, which is more than {MOST_FEET:,} ft from sea level."


def _route_faults(board: Board, route: SummitRoute) -> Iterator[Problem]:
    for kind, place in ((CityKind.STEP, route.step), (CityKind.SUMMIT, route.summit)):
        city = board.city_at.get(place)
        if not city or city.kind is not kind or city.side is not route.side:
            text = f"{kind} is {plain(place)}, which is not a {KINDS[kind]} on that side."
            yield Problem(text, [place])
            return
    step, summit = board.city_at[route.step], board.city_at[route.summit]
    if summit.feet <= step.feet:
        yield Problem(
            f"{_about(summit)} at {summit.feet:,} ft must be higher than "
            f"{_about(step)} at {step.feet:,} ft, or nobody could plod down.",
            [summit.hex, step.hex],
        )
    for place in route.via:
        if board.terrain.get(place) is not Terrain.ROUTE:
            yield Problem(f'via has {plain(place)}, which the map does not show as "=".', [place])
    for here, there in pairwise((route.step, *route.via, route.summit)):
        are_on_map = here in board.terrain and there in board.terrain
        if are_on_map and there not in board.grid.neighbours[here]:
            text = f"{here} does not touch {there}. Check its hexes, and which columns are lower."
            yield Problem(text, [here, there])


def _sharing(board: Board, key: Callable[[City], str | None]) -> list[list[City]]:
    """The groups of cities that have the same value."""
    groups = defaultdict(list)
    for city in board.cities:
        if value := key(city):
            groups[value].append(city)
    return [cities for cities in groups.values() if len(cities) > 1]


def _problem(cities: Sequence[City], predicate: str) -> Problem:
    return Problem(f"{some([*map(_about, cities)])} {predicate}", [city.hex for city in cities])


def _as_typed(city: City) -> str:
    """A name as the notation sees it. Folding all of an overlong one could take many seconds."""
    return fold(city.name[:LONGEST_NAME])


def _about(city: City) -> str:
    return about(city.name, city.hex)


def climbing_problems(board: Board) -> Iterator[Problem]:
    """The cities with no way up or down. One that is on the map but unlisted might be either."""
    cities = [city for city in board.city_at.values() if _is_marked(board, city.hex)]
    linkable = _linkable(board)
    unlisted = linkable.keys() - board.city_at.keys()
    steps = {route.step for route in board.routes}.intersection(city.hex for city in cities)

    cut_off = set()
    for step in (city for city in cities if city.hex in steps and city.kind is CityKind.STEP):
        camps = [city for city in cities if city.kind is CityKind.BASE and city.side is step.side]
        reach = steps_from([step.hex], linkable.__getitem__).keys()
        stranded = [camp for camp in camps if camp.hex not in reach]
        if stranded and stranded == camps and reach.isdisjoint(unlisted):
            cut_off.add(step.hex)
            yield _problem(
                [step],
                f"cannot be reached: no track can join it to a Base Camp in {step.side.title()}. "
                "A link needs open ground between its two cities.",
            )
        elif stranded != camps:
            for camp in stranded:
                yield _problem([camp], f"has no way up: no track can join it to {_about(step)}.")

    for city in cities:
        is_camp = city.kind not in (CityKind.BASE, CityKind.SUMMIT) and city.hex not in cut_off
        if is_camp and not any(_may_be_lower(board, other, city) for other in linkable[city.hex]):
            lower = f"a city lower than its {city.feet:,} ft"
            yield _problem([city], f"has no way down: no track can link it to {lower}.")


def _is_marked(board: Board, place: Hex) -> bool:
    return board.terrain.get(place) is Terrain.CITY


def _may_be_lower(board: Board, place: Hex, city: City) -> bool:
    return place not in board.city_at or board.city_at[place].feet < city.feet


def _linkable(board: Board) -> Mapping[Hex, set[Hex]]:
    """The cities that one link could join to each: those on the edge of the same open ground."""

    def around(place: Hex) -> set[Hex]:
        return set(filter(None, board.grid.neighbours[place])).difference(board.walled_off(place))

    linkable: dict[Hex, set[Hex]] = defaultdict(set)
    ground = set(board.ground)
    while ground:
        field = steps_from([ground.pop()], lambda place: board.ground.intersection(around(place)))
        ground -= field.keys()
        edge = {other for place in field for other in around(place) if _is_marked(board, other)}
        edge -= board.summits
        for city in edge:
            linkable[city] |= edge - {city}
    return linkable
