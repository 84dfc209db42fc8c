"""Finding the track that would complete a link now."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from engine.actions import Build, Lay, Path
from engine.base.hexes import EDGES, Hex, opposite
from engine.base.network import Link, link_between
from engine.base.refusals import IllegalAction
from engine.base.tiles import SHAPES, left_in_box, other_end, track_between
from engine.rules.build import TILE_COST, allows, tiles_within_means
from engine.rules.paths import overlaid
from engine.rules.track import require_fit, supplied_cities
from engine.state import State


class Way(NamedTuple):
    tiles: int
    path: Path

    @property
    def cost(self) -> int:
        return self.tiles * TILE_COST

    @property
    def build(self) -> Build:
        return Build((self.path,))


def cheapest_ways(state: State) -> list[Way]:
    """One way for each link that the builder can complete now, cheapest first."""
    best = (next(_legal(state, ways), None) for ways in _candidates(state).values())
    return sorted(way for way in best if way)


def ways_between(state: State, one: Hex, other: Hex) -> list[Way]:
    """Every way for the builder to link two cities now, cheapest first."""
    ways = _candidates(state, {one, other}).get(link_between(one, other), [])
    return list(_legal(state, ways))


def _legal(state: State, ways: list[Way]) -> Iterator[Way]:
    seen: set[Path] = set()
    for way in sorted(ways, key=lambda way: (way.tiles, _scarcity(state, way))):
        if way.path[::-1] not in seen and allows(state, way.build):
            seen.add(way.path)
            yield way


def _scarcity(state: State, way: Way) -> int:
    """Among ways of one price, prefer those that leave old tiles and the sharp curves alone."""
    path, neighbours = way.path, state.board.grid.neighbours
    sharp_curves = sum(path[index + 2] in neighbours[path[index]] for index in range(len(path) - 2))
    return sharp_curves + sum(place in state.tiles for place in path)


def _candidates(state: State, starts: set[Hex] | None = None) -> dict[Link, list[Way]]:
    """Paths to unlinked cities whose tiles each fit where they lie. The rules judge the whole."""
    board, neighbours = state.board, state.board.grid.neighbours
    box = left_in_box(state.tiles.values())
    most_tiles = tiles_within_means(state)
    found: dict[Link, list[Way]] = {}

    @cache
    def new_exits(place: Hex, entry: int) -> list[int]:
        old = state.tiles.get(place, ())
        exits = []
        for edge in EDGES:
            tile = overlaid(old, {track_between(entry, edge)})
            try:
                require_fit(state, Lay(place, tile))
            except IllegalAction:
                continue
            if tile != old and (box[SHAPES[tile]] or SHAPES[tile] is SHAPES.get(old)):
                exits.append(edge)
        return exits

    def walk(path: Path, heading: int, laid: tuple[Hex, ...]) -> None:
        ahead = neighbours[path[-1]][heading]
        if ahead is None or ahead in laid or ahead not in board.takes_track:
            return
        path = (*path, ahead)
        if ahead in board.city_at:
            link = link_between(path[0], ahead)
            if laid and ahead != path[0] and link not in state.links:
                found.setdefault(link, []).append(Way(len(laid), path))
            return
        entry = opposite(heading)
        if (onward := other_end(state.tiles.get(ahead, ()), entry)) is not None:
            walk(path, onward, laid)
        if len(laid) < most_tiles and ahead not in state.built:
            for edge in new_exits(ahead, entry):
                walk(path, edge, (*laid, ahead))

    supplied = supplied_cities(state)
    for city in sorted(supplied if starts is None else supplied & starts):
        for edge in EDGES:
            walk((city,), edge, ())
    return found
