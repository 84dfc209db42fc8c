"""The printed Summit routes, and who has claimed them."""

from collections.abc import Sequence

from PIL import Image

from engine import Hex, Side, State
from render.cache import sprite
from render.changes import Changes
from render.layout import APOTHEM, Layout
from render.palette import GOLD, NIGHT, PAPER
from render.pieces import token
from render.seats import SeatColour, SeatLabel
from render.sketch import ORIGIN, Point, Sketch, overlay, regular, spaced, stamp
from render.tiles import curve

_CLAIM = 0.34


def draw_ropes(canvas: Image.Image, layout: Layout) -> None:
    grid = layout.board.grid
    for route in layout.board.routes:
        chain = (route.step, *route.via, route.summit)
        for before, place, after in zip(chain, route.via, chain[2:], strict=False):
            entry, way_out = grid.edge_toward(place, before), grid.edge_toward(place, after)
            if place in layout.centres and entry is not None and way_out is not None:
                stamp(canvas, _rope(entry, way_out, layout.radius), layout.centres[place])


def draw_bridges(canvas: Image.Image, layout: Layout) -> None:
    """A route with no hex of its own is a short rope, over the edge that its two cities share."""
    for route in layout.board.routes:
        edge = layout.board.grid.edge_toward(route.step, route.summit)
        if not route.via and edge is not None and route.step in layout.centres:
            stamp(canvas, _bridge(edge, layout.radius), _beside(layout, route.step, edge, 0.5))


def draw_claims(
    canvas: Image.Image, layout: Layout, state: State, seats: Sequence[SeatLabel], changes: Changes
) -> None:
    for side in Side:
        tray = claims_on(side, state, seats, changes, layout.radius)
        if tray and (spot := claims_spot(layout, side)):
            stamp(canvas, tray, spot)


def claims_on(
    side: Side, state: State, seats: Sequence[SeatLabel], changes: Changes, radius: int
) -> Image.Image | None:
    players = zip(seats, state.players, strict=True)
    owners = tuple(seat.colour for seat, player in players if side in player.claims)
    is_new = any(claimed is side for _, claimed in changes.claims)
    return _tray(owners, radius, is_new=is_new) if owners else None


def claims_spot(layout: Layout, side: Side) -> Point | None:
    """On the route or, if it has no hex, on whichever hex beside it is of less use."""
    board = layout.board
    route = board.route(side)
    if route.via:
        return layout.centres.get(route.via[len(route.via) // 2])
    edge = board.grid.edge_toward(route.step, route.summit)
    if edge is None or route.step not in layout.centres:
        return None
    around = board.grid.neighbours[route.step]
    flank = min(
        ((edge - 1) % 6, (edge + 1) % 6),
        key=lambda flank: (around[flank] in board.city_at, around[flank] in board.ground),
    )
    (x0, y0), (x1, y1) = _beside(layout, route.step, edge, 0.5), _beside(layout, route.step, flank)
    return (x0 + 0.7 * (x1 - x0), y0 + 0.7 * (y1 - y0))


def _beside(layout: Layout, place: Hex, edge: int, hexes: float = 1) -> Point:
    """The point that lies so many hexes from a centre, in the direction of an edge."""
    (x, y), (right, down) = layout.centres[place], regular(6, 2 * APOTHEM * hexes)[edge]
    return (x + right * layout.radius, y + down * layout.radius)


@sprite
def _bridge(edge: int, radius: int) -> Image.Image:
    x, y = regular(6, 0.17)[edge]
    knots = [(-x, -y), ORIGIN, (x, y)]
    sketch = Sketch(0.6, 0.6, radius)
    sketch.line(knots, 0.22, NIGHT)
    sketch.line(knots, 0.07, PAPER)
    for knot in knots:
        sketch.disc(knot, 0.07, PAPER)
    return sketch.finish()


@sprite
def _rope(entry: int, way_out: int, radius: int) -> Image.Image:
    points = curve(entry, way_out)
    sketch = Sketch(2, 2, radius)
    sketch.line(points, 0.07, PAPER)
    for knot in points[::3]:
        sketch.disc(knot, 0.075, PAPER)
    return sketch.finish()


@sprite
def _tray(owners: tuple[SeatColour, ...], radius: int, *, is_new: bool) -> Image.Image:
    rows = [owners[start : start + 2] for start in range(0, len(owners), 2)]
    width, height = len(rows[0]) * _CLAIM + 0.08, len(rows) * _CLAIM + 0.08
    sketch = Sketch(width + 0.08, height + 0.08, radius)
    sketch.box(ORIGIN, width + 0.06, height + 0.06, NIGHT, corner=0.17)
    sketch.box(ORIGIN, width, height, GOLD if is_new else PAPER, corner=0.14)
    tray = sketch.finish()
    for row, down in zip(rows, spaced(len(rows), _CLAIM * radius), strict=True):
        for owner, right in zip(row, spaced(len(row), _CLAIM * radius), strict=True):
            claim = token(owner, 0.92 * _CLAIM * radius)
            overlay(tray, claim, (tray.width / 2 + right, tray.height / 2 + down))
    return tray
