"""The close-up: a few hexes around what matters, drawn to be read on a phone."""

from dataclasses import replace
from itertools import product

from PIL import Image, ImageDraw

from engine import Terrain
from render.board.cities import city_hex, halo
from render.board.terrain import draw_terrain
from render.board.track import draw_bridges, draw_climbs, draw_ropes, draw_tiles
from render.board.walls import draw_open_walls, draw_walls
from render.close_up.framing import GUTTER, Box
from render.close_up.view import BORDER, RADIUS, Panel, View
from render.geometry import Layout, Point, hexagon, stands_alone
from render.paint.canvas import HEADER_HEIGHT, HEIGHT, WIDTH, Sketch, landscape, stamp
from render.paint.images import backdrop, sprite
from render.paint.lettering import SMALLEST, Weight, drawable, legible_text, shown_name, text
from render.paint.pieces import token
from render.palette import DANGER, GOLD, NIGHT, PAPER, SKY, WHITE, Ink, ramp
from render.scenery import SHADED, SUNLIT

_CITY_RADIUS = 76
_TRIAL: Ink = (176, 20, 128)
_STRIPE = 22

_SQUARE = 384


def close_up_image(view: View, caption: str, *, is_trial: bool) -> Image.Image:
    canvas = landscape(drawable(caption, ""), _figures(view), _TRIAL if is_trial else NIGHT)
    left = BORDER
    for panel in view.panels:
        image = _panel(view, panel)
        canvas.paste(image, (left, HEADER_HEIGHT))
        left += image.width + GUTTER
    if is_trial:
        _tape_off(canvas)
    return canvas


def _figures(view: View) -> list[Image.Image]:
    if view.focus.seat is None:
        return []
    label, player = view.seats[view.focus.seat], view.state.players[view.focus.seat]
    row = [
        token(label.colour, 32),
        legible_text(shown_name(label), 27, WHITE, within=150),
        text(f" ${player.cash}", 32, GOLD, Weight.HEAVY),
    ]
    counts = {"income": player.income, "engine": player.engine, "oxygen": player.oxygen}
    for name, count in counts.items():
        row += (text(f" {name}", SMALLEST, PAPER), text(str(count), 32, GOLD, Weight.HEAVY))
    return row


def _panel(view: View, panel: Panel) -> Image.Image:
    state, changes, frame = view.state, view.changes, panel.frame
    layout = _cut(view.layout, frame, _CITY_RADIUS)
    canvas = ground(view.layout, frame)
    draw_tiles(canvas, layout, state.tiles, changes.tiles + changes.tiles_gone)
    draw_ropes(canvas, layout)
    draw_climbs(canvas, layout, state, changes.climbs, view.seats)
    draw_open_walls(canvas, layout)
    board = state.board
    for place, centre in layout.centres.items():
        if place in board.city_at:
            radius = _CITY_RADIUS if stands_alone(board, place) else RADIUS
            if place in changes.cubes or place in changes.cubes_gone:
                stamp(canvas, halo(radius), centre)
            draw_walls(canvas, board, {place: centre}, radius)
            rim = DANGER if place in board.death_zone else NIGHT
            stamp(canvas, city_hex(state.accepts(place), rim, radius), centre)
    draw_bridges(canvas, layout)
    if (pointer := view.focus.pointer) and pointer in layout.centres:
        radius = _CITY_RADIUS if pointer in board.city_at else RADIUS
        stamp(canvas, _ring(radius), layout.centres[pointer])
    for city, sign in panel.signs.items():
        if way_out := panel.exits.get(city):
            box, (x, y) = sign.box.moved(-frame.left, -frame.top), way_out.at
            _tether(canvas, box, (x - frame.left, y - frame.top))
    for image, box in panel.pieces:
        stamp(canvas, image, box.moved(-frame.left, -frame.top).centre)
    return canvas


def _tether(canvas: Image.Image, sign: Box, at: Point) -> None:
    """Draw a line from a sign to its link, as there may be no room for it on the link itself."""
    end = Box(*at, *at).moved_into(sign.grown(-10)).centre
    draw = ImageDraw.Draw(canvas)
    for width, ink in ((9, WHITE), (4, NIGHT)):
        draw.line([at, end], ink, width)
        draw.circle(at, 4 + width / 2, ink)


def _tape_off(canvas: Image.Image) -> None:
    """Mark a trial with stripes around the map, which no picture of the real game has."""
    draw = ImageDraw.Draw(canvas)
    for along in range(0, WIDTH, 2 * _STRIPE):
        for top in (HEADER_HEIGHT - BORDER, HEIGHT - BORDER):
            draw.rectangle((along, top, along + _STRIPE, top + BORDER - 1), WHITE)
        for left in (0, WIDTH - BORDER):
            top = HEADER_HEIGHT + _STRIPE + along
            draw.rectangle((left, top, left + BORDER - 1, top + _STRIPE), WHITE)


@sprite
def _ring(radius: int) -> Image.Image:
    corners = hexagon(0.97)
    sketch = Sketch(2.3, 2.1, radius)
    sketch.line([*corners, corners[0]], 0.19, WHITE)
    sketch.line([*corners, corners[0]], 0.11, _TRIAL)
    return sketch.finish()


def ground(layout: Layout, frame: Box) -> Image.Image:
    """The bare mountain under a frame, put together from squares that are drawn only once."""
    left, top, right, bottom = map(int, frame)
    canvas = Image.new("RGB", (right - left, bottom - top))
    across = range(left - left % _SQUARE, right, _SQUARE)
    down = range(top - top % _SQUARE, bottom, _SQUARE)
    for x, y in product(across, down):
        canvas.paste(_square(layout, x, y), (x - left, y - top))
    return canvas


def _cut(layout: Layout, frame: Box, margin: float) -> Layout:
    """The hexes whose centres are within a margin of a frame, placed from its corner."""
    left, top, right, bottom = frame.grown(margin)
    centres = {
        place: (x - frame.left, y - frame.top)
        for place, (x, y) in layout.centres.items()
        if left <= x <= right and top <= y <= bottom
    }
    return replace(layout, size=(int(frame.width), int(frame.height)), centres=centres)


@backdrop
def _square(layout: Layout, left: int, top: int) -> Image.Image:
    """One square of bare mountain. It has a palette, and so takes a quarter of the memory."""
    canvas = Image.new("RGB", (_SQUARE, _SQUARE), SKY[2])
    near = _cut(layout, Box(left, top, left + _SQUARE, top + _SQUARE), 1.1 * layout.radius)
    grid = layout.board.grid
    foot = [y for place, (_, y) in layout.centres.items() if grid.places[place][1] == grid.rows - 1]
    if foot:
        canvas.paste(SHADED[-1], (0, min(round(min(foot)) - top, _SQUARE), *canvas.size))
    _paint_slopes(canvas, near)
    # Crags are dealt out in order, so with all the rock each is the same in every square.
    centres = {
        place: (x - left, y - top)
        for place, (x, y) in layout.centres.items()
        if place in near.centres or layout.board.terrain[place] is Terrain.IMPASSABLE
    }
    draw_terrain(canvas, replace(near, centres=centres))
    return canvas.quantize(dither=Image.Dither.NONE)


def _paint_slopes(canvas: Image.Image, layout: Layout) -> None:
    """Shade the hexes from snow down to pasture, so that height can be told at a glance."""
    draw, grid, corners = ImageDraw.Draw(canvas), layout.board.grid, hexagon(layout.radius)
    for place, (x, y) in layout.centres.items():
        ink = ramp(SUNLIT, grid.places[place][1] / grid.rows)
        draw.polygon([(x + right, y + down) for right, down in corners], ink)
