"""Where new track could go, and how many tiles lie between cities."""

from collections import deque
from collections.abc import Iterable, Mapping
from functools import cache
from math import inf

from engine.base.hexes import EDGES, Hex, opposite
from engine.base.network import Network
from engine.base.tiles import SHAPES, Tile, left_in_box, other_end, track_between
from engine.board import Board
from engine.rules.paths import overlaid

_SHARP_TURNS = (1, 5)


class Gaps:
    def __init__(self, board: Board, tiles: Mapping[Hex, Tile]) -> None:
        self._board = board
        self._network = Network(board.grid, board.city_at, tiles)
        self._in_stock = {shape.name for shape, left in left_in_box(tiles.values()).items() if left}
        self._exits: dict[tuple[Hex, int], list[tuple[int, int]]] = {}

    def tiles_from(self, city: Hex, most: float = inf) -> dict[Hex, int]:
        """The fewest tiles that would join a city to each other one, nearest first."""
        board, found, seen = self._board, {city: 0}, set()
        frontier = deque((0, city, edge) for edge in EDGES if city in board.takes_track)
        while frontier:
            laid, here, heading = frontier.popleft()
            ahead = board.grid.neighbours[here][heading]
            if ahead not in board.takes_track or ahead in found or (ahead, heading) in seen:
                continue
            seen.add((ahead, heading))
            if ahead not in board.city_at:
                for edge, tiles in self.ways_out(ahead, opposite(heading)):
                    if not tiles:
                        frontier.appendleft((laid, ahead, edge))
                    elif laid < most:
                        frontier.append((laid + tiles, ahead, edge))
            elif here not in board.city_at:  # Cities that merely touch are not linked.
                found[ahead] = laid
                frontier.extendleft((laid, ahead, edge) for edge in EDGES)
        return found

    def ways_out(self, place: Hex, entry: int) -> list[tuple[int, int]]:
        """Each edge by which track could leave a hex, with the tiles that takes: 0 or 1."""
        if (place, entry) not in self._exits:
            old, around = self._network.tiles.get(place, ()), self._board.grid.neighbours[place]
            exits = [
                (edge, 1)
                for edge, shape, cut in _overlays(old, entry)
                if shape in self._in_stock
                and around[edge] in self._board.takes_track
                and (not cut or self._all_loose(place, cut))
            ]
            if (onward := other_end(old, entry)) is not None:
                exits.append((onward, 0))
            self._exits[place, entry] = exits
        return self._exits[place, entry]

    def _all_loose(self, place: Hex, edges: Iterable[int]) -> bool:
        return all(self._network.is_loose(place, edge) for edge in edges)


@cache
def _overlays(old: Tile, entry: int) -> list[tuple[int, str, frozenset[int]]]:
    """New track from an edge: where it leaves, the tile it takes and the old ends it cuts off."""
    overlays = []
    # The box has few sharp curves, so they come last.
    for edge in sorted(EDGES, key=lambda edge: (edge - entry) % len(EDGES) in _SHARP_TURNS):
        tile = overlaid(old, {track_between(entry, edge)})
        if tile != old and tile in SHAPES:
            overlays.append((edge, SHAPES[tile].name, _ends(old) - _ends(tile)))
    return overlays


def _ends(tile: Tile) -> frozenset[int]:
    return frozenset(edge for track in tile for edge in track)
