"""Finding the track that would complete a link now."""

from collections.abc import Collection, Iterator
from functools import cache, lru_cache, partial
from itertools import permutations
from typing import NamedTuple

from engine.actions import Build, Path
from engine.base.hexes import EDGES, Hex, opposite
from engine.base.network import Link, link_between
from engine.base.tiles import SHAPES, Tile, Track, left_in_box, other_end, track_between
from engine.rules.build import TILE_COST, allows, tiles_within_means
from engine.rules.paths import overlaid
from engine.rules.track import Site, fitting_tiles, site_at, supplied_cities
from engine.state import State


class Way(NamedTuple):
    tiles: int
    path: Path
    asides: tuple[Path, ...] = ()
    """Track that must share its tiles: a partial link turned aside, or a spare track when the
    plain tile has run out."""

    @property
    def cost(self) -> int:
        return self.tiles * TILE_COST

    @property
    def build(self) -> Build:
        return Build((self.path, *self.asides))


class _Piece(NamedTuple):
    hex: Hex
    tile: Tile
    second: Track | None = None
    """The tile's other track, if that is new too."""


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
    for way in sorted(ways, key=lambda way: (way.tiles, len(way.asides), _scarcity(state, way))):
        # A way with asides is a last resort, offered only where no other is as cheap.
        if way.asides and seen:
            continue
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
    site_of = cache(partial(site_at, state))

    @cache
    def pieces(place: Hex, entry: int) -> list[tuple[int, _Piece]]:
        """The edges by which new track could leave a hex, each with a tile that has that track."""
        site, options = site_of(place), []
        for edge, plain, doubles in _exits(site, entry):
            if plain:
                options.append((edge, _Piece(place, plain)))
            if not plain or box[SHAPES[plain]] < most_tiles:
                options += (
                    (edge, _Piece(place, tile, second))
                    for tile, second in doubles
                    if box[SHAPES[tile]] or SHAPES[tile] is SHAPES.get(site.old)
                )
        return options

    def walk(path: Path, heading: int, laid: dict[Hex, _Piece]) -> None:
        ahead = neighbours[path[-1]][heading]
        if ahead is None or ahead in laid or ahead not in board.takes_track:
            return
        path = (*path, ahead)
        if ahead in board.city_at:
            link = link_between(path[0], ahead)
            is_new = laid and ahead != path[0] and link not in state.links
            if is_new and (way := _way(state, path, laid.values())):
                found.setdefault(link, []).append(way)
            return
        entry = opposite(heading)
        if (onward := other_end(state.tiles.get(ahead, ()), entry)) is not None:
            walk(path, onward, laid)
        if len(laid) < most_tiles and ahead not in state.built:
            for edge, piece in pieces(ahead, entry):
                walk(path, edge, {**laid, ahead: piece})

    supplied = supplied_cities(state)
    for city in sorted(supplied if starts is None else supplied & starts):
        for edge in EDGES:
            walk((city,), edge, {})
    return found


@lru_cache(maxsize=4096)
def _exits(site: Site, entry: int) -> list[tuple[int, Tile | None, list[tuple[Tile, Track]]]]:
    """Each edge that new track could leave by, with the tile that adds only that track, if it
    fits, and the tiles that fit with a second new track."""
    fitting, exits = fitting_tiles(site), []
    for edge in sorted(site.clear - {entry}):
        track = track_between(entry, edge)
        if track not in site.old:
            plain = overlaid(site.old, {track})
            doubles = [
                (tile, second)
                for tile in fitting
                for one, second in permutations(tile, 2)
                if one == track and tile != plain
            ]
            exits.append((edge, plain if plain in fitting else None, doubles))
    return exits


def _way(state: State, path: Path, pieces: Collection[_Piece]) -> Way | None:
    """None if a second track would come from no city."""
    asides = []
    for place, _, second in pieces:
        if second:
            tiles = {**state.tiles, **{piece.hex: piece.tile for piece in pieces}}
            trails = (state.network._replace(tiles=tiles).follow(place, edge) for edge in second)
            back, ahead = sorted(trails, key=lambda trail: trail.city is None)
            if not back.city or not ahead.stop:
                return None
            asides.append((back.city, *reversed(back.hexes), place, *ahead.hexes, ahead.stop))
    return Way(len(pieces), path, tuple(asides))
