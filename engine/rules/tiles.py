"""Which tile may lie where, whoever pays for it, and the tiles that a path of hexes needs."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from engine.actions import Build, Lay, Path
from engine.base.hexes import EDGES, Hex
from engine.base.refusals import IllegalAction, Rule
from engine.base.track import (
    SHAPES,
    Link,
    Network,
    Tile,
    Track,
    joined_to,
    link_between,
    other_end,
    tile_of,
    track_between,
)
from engine.board import Board, Terrain
from engine.state import State
from engine.text import listed

_joined_to = lru_cache(maxsize=256)(joined_to)

_OBSTACLES = {
    Terrain.SKY: "off the map",
    Terrain.IMPASSABLE: "impassable",
    Terrain.ROUTE: "part of a printed Summit route",
}


def supplied_cities(state: State, new_links: tuple[Link, ...] = ()) -> frozenset[Hex]:
    """The Base Camps, and the cities joined to one by completed links."""
    return _joined_to(state.board.base_camps, state.links + new_links)


def lay_tile(state: State, lay: Lay) -> tuple[State, tuple[Link, ...]]:
    """The state with the tile on it, and the links that the tile completes."""
    _require_ground(state, lay.hex)
    old = state.tiles.get(lay.hex, ())
    added = [track for track in lay.tile if track not in old]
    if not added:
        raise IllegalAction(f"A tile on {lay.hex} must add or change some track.", Rule.BUILDING)
    _require_fit(state, lay)
    _require_stock(state, lay)

    network = state.network.with_tiles({lay.hex: lay.tile})
    ends = [_cities_reached(network, lay.hex, track) for track in added]
    links = _completed_links(state, ends)
    supplied = supplied_cities(state, links)
    if any(supplied.isdisjoint(cities) for cities in ends):
        raise IllegalAction(
            f"Track on {lay.hex} would not lead back to a Base Camp. "
            "Start from a Base Camp, or from a city linked to one.",
            Rule.BUILDING,
        )
    return replace(state, tiles=network.tiles, links=tuple(sorted(state.links + links))), links


def with_any_tile(state: State, lay: Lay) -> State:
    """Set a tile as a referee may: lifting track, or leaving some cut off from any Base Camp."""
    _require_ground(state, lay.hex)
    tiles = {place: tile for place, tile in state.tiles.items() if place != lay.hex}
    bare = replace(state, tiles=tiles)
    bare = replace(bare, links=tuple(bare.network.links()))
    if not lay.tile:
        return bare
    _require_fit(bare, lay)
    _require_stock(bare, lay)
    state = replace(bare, tiles={**tiles, lay.hex: lay.tile})
    _completed_links(bare, [_cities_reached(state.network, lay.hex, track) for track in lay.tile])
    return replace(state, links=tuple(state.network.links()))


class Site(NamedTuple):
    """All that decides which tiles fit on a hex, so that the answer can be remembered."""

    old: Tile
    loose: frozenset[int]
    """The edges where its track meets neither track nor city."""
    clear: frozenset[int]
    """The edges that track may leave by."""


def site_at(state: State, place: Hex) -> Site:
    old, exits = state.tiles.get(place, ()), state.board.exits[place]
    return Site(
        old,
        frozenset(edge for track in old for edge in track if state.network.is_loose(place, edge)),
        frozenset(edge for edge in EDGES if exits[edge]),
    )


@lru_cache(maxsize=2048)
def fitting_tiles(site: Site) -> tuple[Tile, ...]:
    """The tiles that `_require_fit` lets through."""
    in_bounds = (tile for tile in SHAPES if all(map(site.clear.issuperset, tile)))
    return tuple(tile for tile in in_bounds if _keeps_old_track(site, tile))


def _require_fit(state: State, lay: Lay) -> None:
    if lay.hex in state.tiles and not _keeps_old_track(site_at(state, lay.hex), lay.tile):
        raise IllegalAction(
            f"The track on {lay.hex} must stay. Only the last piece of a partial link "
            "can be redirected, and it keeps the end that leads back to its city.",
            Rule.BUILDING,
        )
    if lay.tile not in SHAPES:
        raise IllegalAction(f"No tile has the track that {lay.hex} would need.", Rule.TILES)
    board = state.board
    for track in lay.tile:
        for edge in track:
            if board.exits[lay.hex][edge]:
                continue
            ahead = board.grid.neighbours[lay.hex][edge]
            if ahead is None:
                raise IllegalAction(f"Track on {lay.hex} cannot run off the map.", Rule.BUILDING)
            require_no_wall(board, lay.hex, ahead)
            what = _OBSTACLES.get(board.terrain[ahead], "a Summit: claim its route instead")
            raise IllegalAction(
                f"Track cannot enter {board.name_of(ahead)}, which is {what}.", Rule.BUILDING
            )


def require_no_wall(board: Board, start: Hex, end: Hex) -> None:
    """Refuse track from one hex toward the next if a thick line lies between them."""
    if end not in board.exits[start] and end in board.walled_off(start):
        raise IllegalAction(
            f"Track cannot cross the thick line between {board.name_of(start)} and "
            f"{board.name_of(end)}. {_ways_on(board, start)}",
            Rule.BUILDING,
        )


def _ways_on(board: Board, start: Hex) -> str:
    onward = listed((board.name_of(place) for place in board.exits[start] if place), "or")
    return f"From {board.name_of(start)}, track can go to {onward or 'nowhere'}."


def candidate_lays(state: State) -> Iterator[Lay]:
    """Every legal lay and few others: each new track must at least touch track or a city."""
    board, network, supplied = state.board, state.network, supplied_cities(state)
    box = state.tiles_left
    occupied = board.takes_track.intersection((*supplied, *state.tiles))
    near = (place for each in occupied for place in (each, *board.exits[each]))
    for place in sorted(board.ground.intersection(near)):
        old = state.tiles.get(place, ())
        trails = [network.follow(place, edge) for edge in EDGES]
        if not old and not any(trail.city in supplied for trail in trails):
            continue
        touching = {edge for edge in EDGES if trails[edge].city or trails[edge].hexes}
        for tile in fitting_tiles(site_at(state, place)):
            is_in_stock = box[SHAPES[tile]] or SHAPES[tile] is SHAPES.get(old)
            if is_in_stock and tile != old and all(map(touching.intersection, tile)):
                yield Lay(place, tile)


def _require_ground(state: State, place: Hex) -> None:
    if place not in state.board.ground:
        what = _OBSTACLES.get(state.board.terrain.get(place, Terrain.SKY), "a city")
        name = state.board.name_of(place)
        raise IllegalAction(f"Tiles go on open ground, and {name} is {what}.", Rule.BUILDING)


def _require_stock(state: State, lay: Lay) -> None:
    shape = SHAPES[lay.tile]
    in_use = sum(SHAPES[tile] is shape for place, tile in state.tiles.items() if place != lay.hex)
    if in_use >= shape.copies:
        raise IllegalAction(
            f'{lay.hex} needs the tile "{shape.name}", and the box has none left.', Rule.TILES
        )


def _keeps_old_track(site: Site, tile: Tile) -> bool:
    def is_redirected(kept: int, given_up: int) -> bool:
        return given_up in site.loose and other_end(tile, kept) is not None

    return all(
        (one, other) in tile or is_redirected(one, other) or is_redirected(other, one)
        for one, other in site.old
    )


def _cities_reached(network: Network, place: Hex, track: Track) -> list[Hex]:
    return [city for edge in track if (city := network.follow(place, edge).city)]


def _completed_links(state: State, ends: list[list[Hex]]) -> tuple[Link, ...]:
    # Two new tracks count as two links: only a correction could leave a loop that joins them.
    links = [link_between(*cities) for cities in ends if len(cities) == 2]
    for link in links:
        one, other = map(state.board.name_of, link)
        if link[0] == link[1]:
            raise IllegalAction(f"Track cannot run from {one} back to itself.", Rule.BUILDING)
        if link in state.links or links.count(link) > 1:
            raise IllegalAction(f"{one} and {other} can have only one direct link.", Rule.BUILDING)
    return tuple(links)


def lays_for(state: State, paths: Iterable[Path]) -> list[Lay]:
    """The tiles that would put these paths on the board, legal or not."""
    wanted: dict[Hex, set[Track]] = {}
    for path in paths:
        for place, track in _tracks_along(state, path):
            wanted.setdefault(place, set()).add(track)
    lays = (
        Lay(place, overlaid(state.tiles.get(place, ()), tracks)) for place, tracks in wanted.items()
    )
    return [lay for lay in lays if lay.tile != state.tiles.get(lay.hex)]


def overlaid(old: Tile, tracks: set[Track]) -> Tile:
    """A tile with these tracks, and with every old one whose edges they leave free."""
    used = {edge for track in tracks for edge in track}
    return tile_of([*tracks, *(track for track in old if used.isdisjoint(track))])


def as_paths(state: State, lay: Lay) -> Build:
    """A legal lay as a player would name it: by a path over each new track."""
    network, old = state.network.with_tiles({lay.hex: lay.tile}), state.tiles.get(lay.hex, ())
    # Preferred, not required: the tile's other track may be what links a city to a Base Camp.
    supplied = supplied_cities(state)
    paths = (network.path_over(lay.hex, track, supplied) for track in lay.tile if track not in old)
    return Build(tuple(filter(None, paths)))


def _tracks_along(state: State, path: Path) -> Iterator[tuple[Hex, Track]]:
    board = state.board
    if len(path) < 3 or path[0] not in board.city_at:
        raise IllegalAction(
            "A path starts at a city, names each hex that the track crosses, "
            "and ends with a city or the hex it points at.",
            Rule.BUILDING,
        )
    for before, place, after in zip(path, path[1:], path[2:], strict=False):
        _edge(state, before, place)
        track = track_between(_edge(state, place, before), _edge(state, place, after))
        if place in board.city_at:
            continue
        if before == after:
            raise IllegalAction(f"Track cannot turn straight back on {place}.", Rule.BUILDING)
        yield place, track


def _edge(state: State, start: Hex, target: Hex) -> int:
    board = state.board
    edge = board.grid.edge_toward(start, target)
    if edge is None:
        problem = f"{board.name_of(target)} is not next to {board.name_of(start)}."
        raise IllegalAction(f"{problem} {_ways_on(board, start)}", Rule.BUILDING)
    require_no_wall(board, start, target)
    return edge
