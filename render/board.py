"""Putting a board picture together, layer by layer."""

from collections import defaultdict
from collections.abc import Sequence

from PIL import Image

from engine import Board, City, Climber, Colour, Hex, Side, State
from render.alt import verdict
from render.cache import sprite
from render.changes import Changes, changes_since
from render.cities import Contents, draw_city
from render.display import DISPLAY_HEIGHT, draw_display
from render.layout import WIDTH, Layout, lay_out
from render.lettering import Weight, drawable, text, whole_name
from render.palette import DANGER, GOLD, MIST, NIGHT, ROSE, WHITE
from render.pieces import cube, swatch, token
from render.players import draw_players, players_height, shown_name
from render.routes import draw_bridges, draw_claims, draw_ropes
from render.seats import SeatColour, SeatLabel
from render.sketch import LEFT, RIGHT, stamp, stamp_row
from render.terrain import printed_board
from render.track import draw_climbs, draw_labels, draw_tiles

_KEY_HEIGHT = 60


def board_image(
    state: State,
    seats: Sequence[SeatLabel],
    *,
    caption: str,
    since: State | None = None,
    side: Side | None = None,
) -> Image.Image:
    """The picture before it is encoded. Its size stays the same throughout a game."""
    layout = lay_out(state.board, side)
    panels = 0 if side else DISPLAY_HEIGHT + players_height(state)
    canvas = _canvas(layout, panels)
    _draw_game(canvas, layout, state, seats, changes_since(since, state))
    news = verdict(state, [shown_name(seat) for seat in seats])
    _draw_header(canvas, side or state.board.name, caption, news)
    if not side:
        draw_display(canvas, state, layout.size[1])
        draw_players(canvas, state, seats, layout.size[1] + DISPLAY_HEIGHT)
    return canvas


def mountain_image(state: State, seats: Sequence[SeatLabel]) -> Image.Image:
    """The map and what is on it, with no header, panels or key."""
    layout = lay_out(state.board, None)
    canvas = printed_board(layout).convert("RGB")
    _draw_game(canvas, layout, state, seats, changes_since(None, state))
    return canvas


def empty_board_image(board: Board) -> Image.Image:
    layout = lay_out(board, None)
    canvas = _canvas(layout, 0)
    draw_ropes(canvas, layout)
    draw_labels(canvas, layout, {})
    for city in _from_the_top(layout):
        draw_city(canvas, layout, city, Contents(city.colours, city.column))
    draw_bridges(canvas, layout)
    _draw_header(canvas, board.name, "", "")
    return canvas


def _canvas(layout: Layout, panels_height: int) -> Image.Image:
    width, height = layout.size
    bounds = (0, 0, width, height + panels_height + _KEY_HEIGHT)
    canvas = printed_board(layout).crop(bounds).convert("RGB")
    canvas.paste(NIGHT, (0, height, *canvas.size))
    canvas.paste(_key(), ((width - WIDTH) // 2, canvas.height - _KEY_HEIGHT))
    return canvas


def _draw_game(
    canvas: Image.Image, layout: Layout, state: State, seats: Sequence[SeatLabel], changes: Changes
) -> None:
    draw_tiles(canvas, layout, state.tiles, changes.tiles + changes.tiles_gone)
    draw_ropes(canvas, layout)
    draw_climbs(canvas, layout, state, changes.climbs, seats)
    draw_claims(canvas, layout, state, seats, changes)

    climbers: dict[Hex | None, list[tuple[SeatColour, Climber]]] = defaultdict(list)
    for seat, player in zip(seats, state.players, strict=True):
        for climber in player.climbers:
            climbers[climber.at].append((seat.colour, climber))
    for city in _from_the_top(layout):
        letter = state.new_cities.get(city.hex)
        contents = Contents(
            accepts=state.accepts(city.hex),
            column=letter or city.column,
            die=letter and state.die_for(letter),
            cubes=state.cubes[city.hex],
            new_cubes=changes.cubes.get(city.hex),
            climbers=climbers[city.hex],
        )
        draw_city(canvas, layout, city, contents)
    draw_bridges(canvas, layout)
    draw_labels(canvas, layout, state.tiles)


def _from_the_top(layout: Layout) -> list[City]:
    """The cities in view, in an order in which none covers the column badge of one it touches."""
    cities = (city for city in layout.board.cities if city.hex in layout.centres)
    return sorted(cities, key=lambda city: layout.centres[city.hex][1])


def _draw_header(canvas: Image.Image, title: str, caption: str, news: str) -> None:
    room, right = canvas.width // 2 - 60, canvas.width - 32
    title = drawable(title, "Everest").upper()
    stamp(canvas, text("AGE OF STEAM", 21, GOLD, Weight.HEAVY), (35, 30), LEFT)
    stamp(canvas, whole_name(title, 64, WHITE, Weight.HEAVY, within=room - 100), (32, 76), LEFT)
    heading = text(drawable(caption, ""), 32 if news else 50, WHITE, within=room + 100)
    stamp(canvas, heading, (right, 30 if news else 62), RIGHT)
    stamp(canvas, whole_name(news, 52, GOLD, Weight.HEAVY, within=room + 100), (right, 78), RIGHT)


@sprite
def _key() -> Image.Image:
    entries = [
        *((cube(colour, 24), colour.value) for colour in Colour),
        (token(SeatColour.GREEN, 26, Side.NEPAL), "climber"),
        (token(SeatColour.GREEN, 26, summited=True), "summited"),
        (swatch(30, ROSE, DANGER), "Death Zone: links take 2"),
        (swatch(30, GOLD, GOLD), "just changed"),
    ]
    row = [part for icon, words in entries for part in (icon, text(f"{words}   ", 21, MIST))]
    strip = Image.new("RGB", (WIDTH, _KEY_HEIGHT), NIGHT)
    stamp_row(strip, row, (WIDTH / 2 + 8, _KEY_HEIGHT / 2 - 1), 3)
    return strip
