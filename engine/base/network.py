"""Tracing track from hex to hex, and links from city to city."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple, TypeAlias

from engine.base.hexes import EDGES, Grid, Hex, opposite
from engine.base.tiles import Tile, other_end

Link: TypeAlias = tuple[Hex, Hex]
"""The two cities of a completed link, in sorted order."""


def link_between(one: Hex, other: Hex) -> Link:
    return (one, other) if one < other else (other, one)


class Trail(NamedTuple):
    hexes: tuple[Hex, ...]
    """The tiles it runs over, in order."""
    stop: Hex | None
    """The city it reaches or the hex it points at; None at the edge of the grid."""
    city: Hex | None


class Network(NamedTuple):
    grid: Grid
    cities: Collection[Hex]
    tiles: Mapping[Hex, Tile]

    def follow(self, start: Hex, edge: int) -> Trail:
        """Leave a hex by an edge and stay on the track for as long as there is any."""
        hexes: list[Hex] = []
        here, heading = start, edge
        while (ahead := self.grid.neighbours[here][heading]) is not None:
            if ahead in self.cities:
                return Trail(tuple(hexes), ahead, ahead)
            onward = other_end(self.tiles.get(ahead, ()), opposite(heading))
            if onward is None or (ahead, onward) == (start, edge):
                break
            hexes.append(ahead)
            here, heading = ahead, onward
        return Trail(tuple(hexes), ahead, None)

    def is_loose(self, place: Hex, edge: int) -> bool:
        """Whether track leaving by this edge meets neither track nor city."""
        trail = self.follow(place, edge)
        return not trail.hexes and trail.city is None

    def links(self) -> list[Link]:
        """Every completed link, traced afresh. Parallel links repeat."""
        trails = ((city, self.follow(city, edge)) for city in self.cities for edge in EDGES)
        return sorted(
            (city, trail.city)
            for city, trail in trails
            if trail.hexes and trail.city is not None and city < trail.city
        )


def adjacency(links: Iterable[Link]) -> dict[Hex, list[Hex]]:
    """The cities one link away from each city."""
    beside = defaultdict(list)
    for one, other in links:
        beside[one].append(other)
        beside[other].append(one)
    return dict(beside)


def joined_to(starts: Iterable[Hex], links: Iterable[Link]) -> frozenset[Hex]:
    """These cities, and all that completed links join to them."""
    beside = adjacency(links)
    frontier = list(starts)
    reached = set(frontier)
    while frontier:
        for city in beside.get(frontier.pop(), ()):
            if city not in reached:
                reached.add(city)
                frontier.append(city)
    return frozenset(reached)
