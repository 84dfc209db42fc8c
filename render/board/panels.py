"""The panels under the board: the goods display with its dice and bag, and the players."""

from collections.abc import Sequence
from itertools import permutations

from PIL import Image, ImageDraw

from engine import Board, Hex, Phase, Side, State
from engine.board import Shade
from render.geometry import BOARD_WIDTH
from render.paint.canvas import LEFT, RIGHT, stamp, stamp_row
from render.paint.lettering import Weight, drawable, shown_name, text, whole_name
from render.paint.pieces import column_badge, cube, die, token
from render.palette import GOLD, MIST, NIGHT, PANEL, RAISED, WHITE
from render.seats import FIGURES, SeatLabel, figures_of, ranked, status_of

DISPLAY_HEIGHT = 232

_MARGIN = 20
_COLUMN = 110
_SIDE_WIDTH = 6 * _COLUMN
_CUBE = 31

_HEADINGS_HEIGHT = 48
_ROW = 62
_NAME_X, _NAME_WIDTH = 136, 300
_FIGURES_X, _FIGURES_PITCH = 484, 98
_CLIMBERS_X, _ROUTES_X, _STATUS_X, _STATUS_WIDTH = 1084, 1194, 1258, 230


def draw_display(canvas: Image.Image, state: State, top: int) -> None:
    left = (canvas.width - BOARD_WIDTH) // 2 + _MARGIN
    right = canvas.width - left
    # No goods grow in the turn that ends the game, so the dice on record are old ones.
    dice = state.dice if state.phase is Phase.CLOSE and not state.is_last_turn else None
    rolls = {Shade.LIGHT: dice.light, Shade.DARK: dice.dark} if dice else {}
    for (title, shade), x in zip(halves(state.board), (left, right - _SIDE_WIDTH), strict=True):
        _draw_half(canvas, state, title, shade, rolls.get(shade, ()), (x, top))
    _draw_bag(canvas, state, canvas.width // 2, top)


def halves(board: Board) -> list[tuple[str, Shade]]:
    """The display's halves, with their titles: the sides', if each side keeps to one shade."""
    for shades in permutations(Shade):
        shade_of = dict(zip(Side, shades, strict=True))
        if all(city.half is shade_of[city.side] for city in board.cities if city.column):
            return list(shade_of.items())
    return [(shade, shade) for shade in Shade]


def _draw_half(
    canvas: Image.Image,
    state: State,
    name: str,
    shade: Shade,
    rolls: tuple[int, ...],
    corner: tuple[int, int],
) -> None:
    (left, top), die_ink = corner, WHITE if shade is Shade.LIGHT else NIGHT
    title = text(name.upper(), 32, WHITE, Weight.HEAVY)
    note = text("goods to come, next on the left", 20, MIST)
    stamp_row(canvas, [title, note], (left + 4, top + 33), 14, LEFT)
    dice = [die(face, 42, die_ink) for face in sorted(rolls)]
    stamp_row(canvas, dice, (left + _SIDE_WIDTH - 3, top + 32), 4, RIGHT)

    draw, cities = ImageDraw.Draw(canvas), state.columns
    letters = {state.die_for(letter): letter for letter in state.new_cities.values()}
    for number in range(1, 7):
        column, x = f"{shade}{number}", left + (number - 1) * _COLUMN
        letter = letters.get(state.die_for(column))
        if column not in cities and letter is None:
            continue
        middle, rim = x + _COLUMN // 2, GOLD if number in rolls else None
        bounds = (x + 2, top + 62, x + _COLUMN - 3, top + DISPLAY_HEIGHT - 4)
        draw.rounded_rectangle(bounds, 8, PANEL, rim, 3)
        if column in cities:
            stamp(canvas, column_badge(column, shade, 27), (middle, top + 83))
            stamp(canvas, _name(state, cities[column]), (middle, top + 108))
            for slot in range(3):
                _draw_slot(canvas, state, column, slot, (middle + 33 * (slot - 1), top + 137))
        if letter is not None:
            stamp(canvas, _name(state, cities[letter]), (middle, top + 174))
            stamp(canvas, column_badge(letter, shade, 27), (middle - 18, top + 203))
            _draw_slot(canvas, state, letter, 0, (middle + 18, top + 203))


def _name(state: State, city: Hex) -> Image.Image:
    return text(drawable(state.board.name_of(city), city), 16, MIST, within=_COLUMN - 12)


def _draw_slot(
    canvas: Image.Image, state: State, column: str, slot: int, at: tuple[int, int]
) -> None:
    cubes, (x, y) = state.display[column], at
    if slot < len(cubes):
        stamp(canvas, cube(cubes[slot], _CUBE), at)
    else:
        canvas.paste(RAISED, (x - 6, y - 6, x + 6, y + 6))


def _draw_bag(canvas: Image.Image, state: State, middle: int, top: int) -> None:
    bounds = (middle - 66, top + 62, middle + 66, top + DISPLAY_HEIGHT - 4)
    ImageDraw.Draw(canvas).rounded_rectangle(bounds, 8, PANEL, GOLD if state.drawn else None, 3)
    y = top + (83 if state.drawn else 120)
    stamp(canvas, text("BAG", 20, MIST), (middle, y))
    stamp(canvas, text(str(state.cubes_in_bag), 44, WHITE, Weight.HEAVY), (middle, y + 38))
    if state.drawn:
        stamp(canvas, text("DRAWN", 20, GOLD), (middle, top + 162))
        stamp_row(canvas, [cube(colour, 40) for colour in state.drawn], (middle, top + 198), -14)


def players_height(state: State) -> int:
    return _HEADINGS_HEIGHT + _ROW * len(state.players)


def draw_players(canvas: Image.Image, state: State, seats: Sequence[SeatLabel], top: int) -> None:
    left, y = (canvas.width - BOARD_WIDTH) // 2, top + 28
    last_heading = {Phase.OVER: "", Phase.AUCTION: "AUCTION"}.get(state.phase, "ACTION")
    first_heading = "STANDINGS" if state.result else "PLAYER ORDER"
    for heading, x in ((first_heading, 36), (last_heading, _STATUS_X)):
        stamp(canvas, text(heading, 20, MIST), (left + x, y), LEFT)
    columns = {name.upper(): _FIGURES_X + at * _FIGURES_PITCH for at, name in enumerate(FIGURES)}
    for heading, x in (columns | {"CLIMBERS": _CLIMBERS_X, "ROUTES": _ROUTES_X}).items():
        stamp(canvas, text(heading, 20, MIST), (left + x, y))
    for row, (rank, seat) in enumerate(ranked(state)):
        _draw_row(canvas, state, seat, seats[seat], rank, top + _HEADINGS_HEIGHT + row * _ROW)


def _draw_row(
    canvas: Image.Image, state: State, seat: int, label: SeatLabel, rank: str, top: int
) -> None:
    player = state.players[seat]
    left, y = (canvas.width - BOARD_WIDTH) // 2, top + _ROW // 2 - 3
    is_lit = seat == (state.result.winner if state.result else state.due)
    bounds = (left + 22, top, left + BOARD_WIDTH - 23, top + _ROW - 7)
    ImageDraw.Draw(canvas).rounded_rectangle(
        bounds, 8, RAISED if is_lit else PANEL, GOLD if is_lit else None, 3
    )
    ink = MIST if player.out else WHITE
    stamp(canvas, text(rank, 28, GOLD if is_lit else MIST, Weight.HEAVY), (left + 48, y))
    stamp(canvas, token(label.colour, 38), (left + 98, y))
    stamp(
        canvas,
        whole_name(shown_name(label), 33, ink, within=_NAME_WIDTH),
        (left + _NAME_X, y),
        LEFT,
    )

    for column, figure in enumerate(figures_of(state, seat)):
        x = _FIGURES_X + column * _FIGURES_PITCH
        stamp(canvas, text(figure, 34, ink, Weight.HEAVY), (left + x, y))
    climbers = [
        token(label.colour, 36, climber.side, summited=climber.summited)
        for climber in sorted(player.climbers, key=lambda climber: climber.side)
    ]
    stamp_row(canvas, climbers, (left + _CLIMBERS_X, y), 0)
    routes = " ".join(side[0].upper() for side in Side if side in player.claims)
    stamp(canvas, text(routes or "\N{EN DASH}", 30, ink if routes else MIST), (left + _ROUTES_X, y))
    status = text(status_of(state, seat), 30, GOLD if is_lit else ink, within=_STATUS_WIDTH)
    stamp(canvas, status, (left + _STATUS_X, y), LEFT)
