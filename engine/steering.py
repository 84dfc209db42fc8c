"""Entering track one direction at a time."""

from dataclasses import dataclass, replace
from typing import Self

from engine.actions import Build, Lay, Path
from engine.base.hexes import EDGES, Hex, opposite
from engine.base.refusals import IllegalAction
from engine.base.tiles import SHAPES, other_end
from engine.rules.build import allows
from engine.rules.paths import lays_for
from engine.rules.track import supplied_cities
from engine.state import State

MOST_PATHS = 2


@dataclass(frozen=True)
class Draft:
    """Paths being steered. The last hex of the last path is the one that the track points at."""

    state: State
    paths: tuple[Path, ...] = ()

    @property
    def cursor(self) -> Hex:
        return self.paths[-1][-1]

    @property
    def build(self) -> Build:
        """The paths that are long enough to cross a hex."""
        return Build(tuple(path for path in self.paths if len(path) > 2))

    @property
    def is_legal(self) -> bool:
        return allows(self.state, self.build)

    @property
    def starts(self) -> list[Hex]:
        """The cities where a further path could usefully begin."""
        if len(self.paths) == MOST_PATHS or (self.paths and not self._adds_track):
            return []
        cities = supplied_cities(self.state) | {path[-1] for path in self.paths}
        return [
            city.hex
            for city in self.state.board.cities
            if city.hex in cities and any(map(self.begun_at(city.hex).may_head, EDGES))
        ]

    def begun_at(self, city: Hex) -> Self:
        return replace(self, paths=(*self.paths, (city,)))

    def headed(self, edge: int) -> Self | None:
        """One step on, and then along any track that leaves no choice. None if there is no hex."""
        board, network, path = self.state.board, self.state.network, self.paths[-1]
        if len(path) > 1 and self.cursor in board.city_at:
            return None
        while (ahead := board.grid.neighbours[path[-1]][edge]) in board.takes_track:
            assert ahead
            path = (*path, ahead)
            onward = other_end(self.state.tiles.get(ahead, ()), opposite(edge))
            if onward is None or network.is_loose(ahead, onward):
                return replace(self, paths=(*self.paths[:-1], path))
            edge = onward
        return None

    def may_head(self, edge: int) -> bool:
        """Whether going that way can end in a legal build."""
        step = self.headed(edge)
        if step is None or step.cursor in self.paths[-1][-2:-1]:
            return False
        if not step._adds_track:
            return any(map(step.may_head, EDGES))
        return step.is_legal or (len(self.paths) == 1 and step._is_half_a_tile)

    @property
    def _adds_track(self) -> bool:
        """Whether the last path lays any track of its own."""
        earlier = replace(self, paths=self.paths[:-1]).build.paths
        try:
            return lays_for(self.state, self.build.paths) != lays_for(self.state, earlier)
        except IllegalAction:
            return True

    @property
    def _is_half_a_tile(self) -> bool:
        """Some tiles are legal only with both their tracks, as when the sharp curves run out."""
        try:
            lays = lays_for(self.state, self.build.paths)
        except IllegalAction:
            return False
        if len(lays) != 1:
            return False
        place = lays[0].hex
        wanted = set(lays[0].tile).difference(self.state.tiles.get(place, ()))
        tiles = (tile for tile in SHAPES if wanted.issubset(tile))
        return any(allows(self.state, Lay(place, tile)) for tile in tiles)
