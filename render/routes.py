"""The printed Summit routes, and who has claimed them."""

from collections.abc import Sequence
from math import ceil

from PIL import Image

from engine import State
from engine.board import SummitRoute
from render.cache import sprite
from render.changes import Changes
from render.layout import Layout
from render.palette import GOLD, NIGHT, PAPER
from render.pieces import token
from render.seats import SeatLabel
from render.sketch import ORIGIN, Point, Sketch, spaced, stamp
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


def draw_claims(
    canvas: Image.Image, layout: Layout, state: State, seats: Sequence[SeatLabel], changes: Changes
) -> None:
    radius = layout.radius
    for route in state.board.routes:
        owners = [seat for seat, player in enumerate(state.players) if route.side in player.claims]
        if not owners or not (spot := _claims_spot(layout, route)):
            continue
        is_new = any(side is route.side for _, side in changes.claims)
        stamp(canvas, _tray(len(owners), radius, is_new=is_new), spot)
        rows = [owners[start : start + 2] for start in range(0, len(owners), 2)]
        for row, down in zip(rows, spaced(len(rows), _CLAIM * radius), strict=True):
            for seat, right in zip(row, spaced(len(row), _CLAIM * radius), strict=True):
                claim = token(seats[seat].colour, 0.92 * _CLAIM * radius)
                stamp(canvas, claim, (spot[0] + right, spot[1] + down))


def _claims_spot(layout: Layout, route: SummitRoute) -> Point | None:
    return layout.centres.get(route.via[len(route.via) // 2]) if route.via else None


@sprite
def _rope(entry: int, way_out: int, radius: int) -> Image.Image:
    points = curve(entry, way_out)
    sketch = Sketch(2, 2, radius)
    sketch.line(points, 0.07, PAPER)
    for knot in points[::3]:
        sketch.disc(knot, 0.075, PAPER)
    return sketch.finish()


@sprite
def _tray(claims: int, radius: int, *, is_new: bool) -> Image.Image:
    width, height = min(claims, 2) * _CLAIM + 0.08, ceil(claims / 2) * _CLAIM + 0.08
    sketch = Sketch(1, 1, radius)
    sketch.box(ORIGIN, width + 0.06, height + 0.06, NIGHT, corner=0.17)
    sketch.box(ORIGIN, width, height, GOLD if is_new else PAPER, corner=0.14)
    return sketch.finish()
