"""Reading the map: a diagram of symbols, with its column letters and row numbers."""

from collections.abc import Iterator, Sequence

from engine.base.hexes import column_label
from engine.board import Terrain
from engine.boards.checks import SYMBOLS, size_problems, symbol_problems
from engine.boards.problems import Problems, shown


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
    """None if the list fits neither way of staggering the columns."""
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
