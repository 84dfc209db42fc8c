"""The links that could still be built, however many turns that would take."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from engine.actions import Path
from engine.base.hexes import EDGES, Hex, opposite
from engine.base.network import Link, Network, joined_to, link_between
from engine.base.tiles import SHAPES, Tile, left_in_box, other_end, track_between
from engine.board import Board
from engine.rules.build import BUILDS_PER_TURN
from engine.rules.paths import overlaid
from engine.state import State

_SHARP_TURNS = (1, 5)
_USUAL_GAP = 8
"""In tiles. Looking no further at first spares a search of the whole board from every city."""


class Prospect(NamedTuple):
    """The cheapest track for a link that nobody has completed."""

    tiles: int
    path: Path


class BuildableLinks:
    def __init__(self, board: Board, tiles: Mapping[Hex, Tile]) -> None:
        self.board = board
        self._network = Network(board.grid, board.city_at, tiles)
        self._in_stock = {shape.name for shape, left in left_in_box(tiles.values()).items() if left}
        self._exits: dict[tuple[Hex, int], list[tuple[int, int]]] = {}
        self.links = self._network.links()
        self.prospects = self._prospects_within(BUILDS_PER_TURN)
        if len(self.open_camps) < len(board.base_camps):
            self._add_long_prospects()

    @property
    def open_camps(self) -> set[Hex]:
        """The Base Camps that are, or can still be, joined to the Step of their side."""
        board, links = self.board, [*self.links, *self.prospects]
        return {
            city
            for route in board.routes
            for city in joined_to([route.step], links)
            if city in board.base_camps and board.city_at[city].side is route.side
        }

    def _add_long_prospects(self) -> None:
        """Bridge the gaps that one turn's building cannot, shortest first."""
        cities = self.board.takes_track - self.board.ground
        for most_tiles in (_USUAL_GAP, len(self.board.ground)):
            prospects = self._prospects_within(most_tiles)
            for link in sorted(prospects, key=prospects.__getitem__):
                if link[1] not in self._joined_to(link[0]):
                    self.prospects[link] = prospects[link]
            if self._joined_to(min(cities)) == cities:
                return

    def _joined_to(self, city: Hex) -> frozenset[Hex]:
        return joined_to([city], [*self.links, *self.prospects])

    def _prospects_within(self, most_tiles: int) -> dict[Link, Prospect]:
        found: dict[Link, Prospect] = {}
        for city in self.board.city_at:
            if city not in self.board.takes_track:
                continue
            for prospect in self._prospects_from(city, most_tiles):
                link = link_between(city, prospect.path[-1])
                if link not in found or prospect.tiles < found[link].tiles:
                    found[link] = prospect
        return {link: prospect for link, prospect in found.items() if link not in self.links}

    def _prospects_from(self, city: Hex, most_tiles: int) -> Iterator[Prospect]:
        """Search breadth first by tiles laid: track that is already there is free."""
        board, neighbours = self.board, self.board.grid.neighbours
        frontier: deque[tuple[int, Path, int]] = deque((0, (city,), edge) for edge in EDGES)
        seen = set()
        while frontier:
            laid, path, heading = frontier.popleft()
            ahead = neighbours[path[-1]][heading]
            if ahead not in board.takes_track or ahead in path or (ahead, heading) in seen:
                continue
            seen.add((ahead, heading))
            path = (*path, ahead)
            if ahead in board.city_at:
                if laid:
                    yield Prospect(laid, path)
                continue
            for edge, tiles in self._ways_out(ahead, opposite(heading)):
                if not tiles:
                    frontier.appendleft((laid, path, edge))
                elif laid < most_tiles:
                    frontier.append((laid + tiles, path, edge))

    def _ways_out(self, place: Hex, entry: int) -> list[tuple[int, int]]:
        """Each edge by which track could leave a hex, with the tiles that takes: 0 or 1."""
        if (place, entry) not in self._exits:
            old, around = self._network.tiles.get(place, ()), self.board.grid.neighbours[place]
            exits = [
                (edge, 1)
                for edge, shape, cut in _overlays(old, entry)
                if shape in self._in_stock
                and around[edge] in self.board.takes_track
                and (not cut or self._all_loose(place, cut))
            ]
            if (onward := other_end(old, entry)) is not None:
                exits.append((onward, 0))
            self._exits[place, entry] = exits
        return self._exits[place, entry]

    def _all_loose(self, place: Hex, edges: Iterable[int]) -> bool:
        return all(self._network.is_loose(place, edge) for edge in edges)


def buildable_links(state: State) -> BuildableLinks:
    return _buildable_links(state.board, frozenset(state.tiles.items()))


@lru_cache(maxsize=16)
def _buildable_links(board: Board, tiles: frozenset[tuple[Hex, Tile]]) -> BuildableLinks:
    return BuildableLinks(board, dict(tiles))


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
