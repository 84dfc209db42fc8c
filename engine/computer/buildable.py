"""The links that could still be built, however many turns that would take."""

from collections import deque
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from engine.actions import Path
from engine.base.hexes import EDGES, Hex, opposite
from engine.base.network import Link, Network, joined_to, link_between
from engine.base.tiles import Tile
from engine.board import Board
from engine.gaps import Gaps
from engine.rules.build import BUILDS_PER_TURN
from engine.state import State

_USUAL_GAP = 8
"""In tiles. Looking no further at first spares a search of the whole board from every city."""


class Prospect(NamedTuple):
    """The cheapest track for a link that nobody has completed."""

    tiles: int
    path: Path


class BuildableLinks:
    def __init__(self, board: Board, tiles: Mapping[Hex, Tile]) -> None:
        self.board = board
        self._gaps = Gaps(board, tiles)
        self.links = Network(board.grid, board.city_at, tiles).links()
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
            for edge, tiles in self._gaps.ways_out(ahead, opposite(heading)):
                if not tiles:
                    frontier.appendleft((laid, path, edge))
                elif laid < most_tiles:
                    frontier.append((laid + tiles, path, edge))


def buildable_links(state: State) -> BuildableLinks:
    return _buildable_links(state.board, frozenset(state.tiles.items()))


@lru_cache(maxsize=16)
def _buildable_links(board: Board, tiles: frozenset[tuple[Hex, Tile]]) -> BuildableLinks:
    return BuildableLinks(board, dict(tiles))
