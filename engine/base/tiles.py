"""The box of track tiles."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeAlias

from engine.base.hexes import EDGES

Track: TypeAlias = tuple[int, int]
"""The two edges that a piece of track joins, lower first."""

Tile: TypeAlias = tuple[Track, ...]
"""A tile as it lies: its tracks, in order."""


class Shape(NamedTuple):
    name: str
    tracks: Tile
    copies: int


BOX = (
    Shape("straight", ((0, 3),), 48),
    Shape("gentle curve", ((0, 2),), 55),
    Shape("sharp curve", ((0, 1),), 7),
    Shape("crossing straights", ((0, 3), (1, 4)), 4),
    Shape("straight crossing a gentle curve", ((0, 3), (1, 5)), 4),
    Shape("crossing gentle curves", ((0, 2), (1, 3)), 3),
    Shape("straight beside a sharp curve", ((0, 3), (1, 2)), 1),
    Shape("two gentle curves side by side", ((0, 2), (3, 5)), 1),
    Shape("gentle beside sharp, left", ((0, 2), (3, 4)), 1),
    Shape("gentle beside sharp, right", ((0, 2), (4, 5)), 1),
)


def track_between(one: int, other: int) -> Track:
    return (one, other) if one < other else (other, one)


def tile_of(tracks: Iterable[Track]) -> Tile:
    return tuple(sorted(track_between(*track) for track in tracks))


def turned(tile: Tile, sixths: int) -> Tile:
    return tile_of(((one + sixths) % 6, (other + sixths) % 6) for one, other in tile)


SHAPES: Mapping[Tile, Shape] = {
    turned(shape.tracks, sixths): shape for shape in BOX for sixths in EDGES
}
"""Every way that a tile from the box can lie."""


def other_end(tile: Tile, edge: int) -> int | None:
    """Where track that enters a tile by this edge leaves it, if there is such track."""
    for one, other in tile:
        if edge == one:
            return other
        if edge == other:
            return one
    return None


def left_in_box(laid: Iterable[Tile]) -> dict[Shape, int]:
    used = Counter(SHAPES[tile].name for tile in laid)
    return {shape: shape.copies - used[shape.name] for shape in BOX}
