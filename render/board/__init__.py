"""The picture of the whole board, put together layer by layer, and a replay made of many."""

from collections import defaultdict
from collections.abc import Sequence
from io import BytesIO
from math import ceil
from typing import TypeVar

from PIL import Image

from engine import Board, City, Climber, Colour, Hex, Side, State
from render.board.cities import Contents, draw_city
from render.board.panels import DISPLAY_HEIGHT, draw_display, draw_players, players_height
from render.board.terrain import printed_board
from render.board.track import (
    draw_bridges,
    draw_claims,
    draw_climbs,
    draw_labels,
    draw_ropes,
    draw_tiles,
)
from render.board.walls import draw_open_walls, wall_sample
from render.changes import Changes, changes_since
from render.geometry import BOARD_WIDTH, Layout, lay_out
from render.paint.canvas import LEFT, RIGHT, stamp, stamp_row
from render.paint.images import quantise, sprite
from render.paint.lettering import Weight, drawable, shown_name, text, whole_name
from render.paint.pieces import cube, swatch, token
from render.palette import DANGER, GOLD, MIST, NIGHT, ROSE, WHITE
from render.seats import SeatColour, SeatLabel, verdict

_KEY_HEIGHT = 60

T = TypeVar("T")

_LONGEST_SIDE = 1150
_MOST_FRAMES = 40
_FRAME_MILLISECONDS = 1200
_LAST_FRAME_MILLISECONDS = 5000


def board_image(
    state: State,
    seats: Sequence[SeatLabel],
    *,
    caption: str,
    since: State | None = None,
    side: Side | None = None,
) -> Image.Image:
    """The board with its header, panels and key. Its size stays the same throughout a game."""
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
    draw_open_walls(canvas, layout)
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
    key = _key(has_walls=bool(layout.board.walls))
    canvas.paste(key, ((width - BOARD_WIDTH) // 2, canvas.height - _KEY_HEIGHT))
    return canvas


def _draw_game(
    canvas: Image.Image, layout: Layout, state: State, seats: Sequence[SeatLabel], changes: Changes
) -> None:
    draw_tiles(canvas, layout, state.tiles, changes.tiles + changes.tiles_gone)
    draw_ropes(canvas, layout)
    draw_climbs(canvas, layout, state, changes.climbs, seats)
    draw_open_walls(canvas, layout)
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
def _key(*, has_walls: bool) -> Image.Image:
    entries = [
        *((cube(colour, 24), colour.value) for colour in Colour),
        (token(SeatColour.GREEN, 26, Side.NEPAL), "climber"),
        (token(SeatColour.GREEN, 26, summited=True), "summited"),
        (swatch(30, ROSE, DANGER), "Death Zone: links take 2"),
        (swatch(30, GOLD, GOLD), "just changed"),
    ]
    gap, size = "   ", 21
    if has_walls:
        entries.insert(-1, (wall_sample(30), "no crossing"))
        gap, size = " ", 20  # So that it still fits under the picture of one side.
    row = [part for icon, words in entries for part in (icon, text(words + gap, size, MIST))]
    strip = Image.new("RGB", (BOARD_WIDTH, _KEY_HEIGHT), NIGHT)
    stamp_row(strip, row, (BOARD_WIDTH / 2 + 8, _KEY_HEIGHT / 2 - 1), 3)
    return strip


def replay_gif(
    scenes: Sequence[tuple[State, str]], seats: Sequence[SeatLabel], most_bytes: int
) -> bytes:
    scenes = _thinned(scenes, _MOST_FRAMES)
    frames: list[Image.Image] = []
    for index, (state, caption) in enumerate(scenes):
        since = scenes[index - 1][0] if index else None
        image = board_image(state, seats, caption=caption, since=since)
        image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE), Image.Resampling.BOX)
        # With one palette throughout, a frame holds only what differs from the one before.
        frames.append(
            image.quantize(palette=frames[0], dither=Image.Dither.NONE)
            if frames
            else quantise(image)
        )
    while len(data := _gif(frames)) > most_bytes and len(frames) > 1:
        frames = _thinned(frames, len(frames) // 2)
    return data


def _thinned(items: Sequence[T], most: int) -> list[T]:
    """At most so many of the items, evenly spaced and always with the last."""
    stride = ceil(len(items) / most)
    return list(items[::-stride][::-1])


def _gif(frames: list[Image.Image]) -> bytes:
    durations = [_FRAME_MILLISECONDS] * (len(frames) - 1) + [_LAST_FRAME_MILLISECONDS]
    file = BytesIO()
    first, *others = frames
    first.save(
        file,
        "GIF",
        save_all=True,
        append_images=others,
        duration=durations if others else 0,
        loop=0,
    )
    return file.getvalue()
