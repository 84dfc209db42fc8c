"""Track on the mountain, the labels that players build by, and the routes just climbed."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from math import atan2, degrees

from PIL import Image

from engine import Climb, Hex, State, Tile
from render.layout import Layout
from render.lettering import text
from render.palette import SEATS, SLATE, Ink
from render.seats import SeatLabel
from render.sketch import spaced, stamp
from render.tiles import arrowhead, curve, fresh_ground, glow, label_spot, label_tag, tile_sprite


def draw_tiles(
    canvas: Image.Image, layout: Layout, tiles: Mapping[Hex, Tile], fresh: Sequence[Hex]
) -> None:
    for place in fresh:
        if place in layout.centres:
            stamp(canvas, fresh_ground(layout.radius), layout.centres[place])
    for place, centre in layout.centres.items():
        if place in tiles:
            stamp(canvas, tile_sprite(tiles[place], layout.radius), centre)


def draw_labels(canvas: Image.Image, layout: Layout, tiles: Mapping[Hex, Tile]) -> None:
    board, radius = layout.board, layout.radius
    for place, (x, y) in layout.centres.items():
        if tile := tiles.get(place):
            around = board.grid.neighbours[place]
            city_edges = tuple(edge for edge, each in enumerate(around) if each in board.city_at)
            right, down = label_spot(tile, city_edges)
            stamp(canvas, label_tag(place, radius), (x + right * radius, y + down * radius))
        elif place in board.ground:
            stamp(canvas, text(place, 0.33 * radius, SLATE), (x, y))


def draw_climbs(
    canvas: Image.Image,
    layout: Layout,
    state: State,
    climbs: Sequence[Climb],
    seats: Sequence[SeatLabel],
) -> None:
    """Light the track that was used, with an arrow on each piece for each player who passed."""
    passes: dict[tuple[Hex, int, int], dict[tuple[Ink, bool], None]] = defaultdict(dict)
    for climb in climbs:
        ink = SEATS[seats[climb.seat].colour]
        for start, end in pairwise(climb.route):
            for place, entry, way_out in _pieces(state, start, end):
                if place in layout.centres:
                    one, other = sorted((entry, way_out))
                    passes[place, one, other][ink, entry < way_out] = None

    radius = layout.radius
    for place, one, other in passes:
        stamp(canvas, glow((one, other), radius), layout.centres[place])
    for (place, one, other), arrows in passes.items():
        x, y = layout.centres[place]
        points = curve(one, other)
        offsets = spaced(len(arrows), min(0.25, 0.75 / len(arrows)))
        for (ink, is_forward), offset in zip(arrows, offsets, strict=True):
            index = round((0.5 + offset) * (len(points) - 1))
            (x0, y0), (right, down), (x1, y1) = points[index - 1 : index + 2]
            heading = round(degrees(atan2(y1 - y0, x1 - x0)) / 10) * 10 + (0 if is_forward else 180)
            stamp(canvas, arrowhead(ink, heading, radius), (x + right * radius, y + down * radius))


def _pieces(state: State, start: Hex, end: Hex) -> Iterator[tuple[Hex, int, int]]:
    """Each hex of the link between two cities, with the edges where a climber enters and leaves."""
    grid = state.board.grid
    chain = chain_between(state, start, end)
    for before, place, after in zip(chain, chain[1:], chain[2:], strict=False):
        entry, way_out = grid.edge_toward(place, before), grid.edge_toward(place, after)
        if entry is not None and way_out is not None:
            yield place, entry, way_out


def chain_between(state: State, start: Hex, end: Hex) -> tuple[Hex, ...]:
    """The hexes of a link or Summit route, with its two cities."""
    for route in state.board.routes:
        if {start, end} == {route.step, route.summit}:
            return (start, *(route.via if start == route.step else route.via[::-1]), end)
    trails = state.trails_from(start)
    return next(((start, *way.hexes, end) for way in trails if way.city == end), ())
