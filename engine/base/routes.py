"""Where a cube can be delivered."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from heapq import heappop, heappush
from itertools import count
from math import inf
from typing import NamedTuple, TypeAlias

from engine.base.hexes import Hex

Route: TypeAlias = tuple[Hex, ...]
"""The cities that a move visits, from the one it starts in."""

Efforts: TypeAlias = Mapping[Hex, Mapping[Hex, int]]
"""From each city, the power that it takes to reach each city that is one link away."""


def efforts_of(beside: Mapping[Hex, Sequence[Hex]], effort: Callable[[Hex, Hex], int]) -> Efforts:
    return {start: {end: effort(start, end) for end in ends} for start, ends in beside.items()}


def delivery_routes(
    start: Hex,
    beside: Mapping[Hex, Iterable[Hex]],
    accepts: Callable[[Hex], bool],
    power: int,
    effort: Callable[[Hex, Hex], int] = lambda _start, _end: 1,
    budget: float = inf,
) -> Iterator[Route]:
    """Every route that visits no city twice and stops at the first that accepts the cube.

    Where links form a web there are millions. With a budget, only so many links are followed.
    """
    followed = count(1)

    def extend(route: Route, power_left: int) -> Iterator[Route]:
        for city in beside.get(route[-1], ()):
            left = power_left - effort(route[-1], city)
            if left < 0 or city in route or next(followed) > budget:
                continue
            if accepts(city):
                yield (*route, city)
            else:
                yield from extend((*route, city), left)

    return extend((start,), power)


class Trip(NamedTuple):
    """All that decides where one cube can go."""

    start: Hex
    efforts: Efforts
    accepting: Collection[Hex]
    power: int

    def routes(self, budget: float = inf) -> Iterator[Route]:
        start, efforts, accepting, power = self
        return delivery_routes(
            start, efforts, accepting.__contains__, power, lambda a, b: efforts[a][b], budget
        )

    def easiest_routes(self) -> Iterator[Route]:
        """To each city that the cube can be delivered to, a route that takes the least power."""
        frontier: list[tuple[int, Route]] = [(0, (self.start,))]
        reached = set()
        while frontier:
            spent, route = heappop(frontier)
            if (here := route[-1]) in reached:
                continue
            reached.add(here)
            if here != self.start and here in self.accepting:
                yield route
                continue
            for city, effort in self.efforts.get(here, {}).items():
                if city not in reached and spent + effort <= self.power:
                    heappush(frontier, (spent + effort, (*route, city)))
