"""Where a cube can be delivered."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeAlias

from engine.base.hexes import Hex

Route: TypeAlias = tuple[Hex, ...]
"""The cities that a move visits, from the one it starts in."""


def delivery_routes(
    start: Hex,
    beside: Mapping[Hex, Sequence[Hex]],
    accepts: Callable[[Hex], bool],
    power: int,
    effort: Callable[[Hex, Hex], int] = lambda _start, _end: 1,
) -> Iterator[Route]:
    """Every route that visits no city twice and stops at the first that accepts the cube."""

    def extend(route: Route, power_left: int) -> Iterator[Route]:
        for city in beside.get(route[-1], ()):
            left = power_left - effort(route[-1], city)
            if left < 0 or city in route:
                continue
            if accepts(city):
                yield (*route, city)
            else:
                yield from extend((*route, city), left)

    return extend((start,), power)
