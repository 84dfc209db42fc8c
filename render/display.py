"""The panel for the goods display, the dice and the bag."""

from PIL import Image, ImageDraw

from engine import Hex, Phase, Side, State
from render.layout import WIDTH
from render.lettering import Weight, drawable, text
from render.palette import GOLD, MIST, NIGHT, PANEL, RAISED, WHITE
from render.pieces import column_badge, cube, die
from render.sketch import LEFT, RIGHT, stamp, stamp_row

DISPLAY_HEIGHT = 232

_MARGIN = 20
_COLUMN = 110
_SIDE_WIDTH = 6 * _COLUMN
_CUBE = 31


def draw_display(canvas: Image.Image, state: State, top: int) -> None:
    left = (canvas.width - WIDTH) // 2 + _MARGIN
    right = canvas.width - left
    # No goods grow in the turn that ends the game, so the dice on record are old ones.
    dice = state.dice if state.phase is Phase.CLOSE and not state.is_last_turn else None
    _draw_side(canvas, state, Side.NEPAL, dice.light if dice else (), left, top)
    _draw_side(canvas, state, Side.TIBET, dice.dark if dice else (), right - _SIDE_WIDTH, top)
    _draw_bag(canvas, state, canvas.width // 2, top)


def _draw_side(
    canvas: Image.Image, state: State, side: Side, rolls: tuple[int, ...], left: int, top: int
) -> None:
    shade, die_ink = ("light", WHITE) if side is Side.NEPAL else ("dark", NIGHT)
    title = text(side.upper(), 32, WHITE, Weight.HEAVY)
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
