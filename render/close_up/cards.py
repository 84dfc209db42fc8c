"""What a close-up says about a city, and where on the mountain there is room to say it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from PIL import Image

from engine import City, Colour, Hex, State
from render.board.cities import colours_and_height
from render.board.track import claims_on
from render.changes import Changes
from render.close_up.framing import Box, clear_spot
from render.geometry import BOTTOM, ORIGIN, TOP, Layout, Point, claims_spot, spaced, walled_edges
from render.paint.canvas import Sketch, overlay
from render.paint.images import sprite
from render.paint.lettering import SMALLEST, Weight, drawable, halves, length, shortened
from render.paint.pieces import cube, token
from render.palette import (
    DANGER,
    GOLD,
    GOODS,
    LETTERS,
    NIGHT,
    PAPER,
    SLATE,
    WHITE,
    legible_on,
    plate_ink,
)
from render.seats import SeatColour, SeatLabel

_CUBE = 35
_CLIMBER = 42
_CLAIMS_RADIUS = 96
_MOST_IN_A_ROW = 4
_WIDEST_CUBES = 186
_WIDEST_NAME = 204
_WIDEST_LINE = 250
_ELBOW_ROOM = 42
_PAST_A_WALL = 84


class Piece(NamedTuple):
    """An image with its place."""

    image: Image.Image
    box: Box
    """The room that it needs. Its image is centred on this, and may have a clear margin."""

    def moved(self, right: float, down: float) -> "Piece":
        return Piece(self.image, self.box.moved(right, down))


Card = list[Piece]
"""All that is shown of one city: its name, colours, height, cubes and climbers."""


def bounds(card: Iterable[Piece]) -> Box:
    return Box.holding(piece.box for piece in card)


def place_cards(
    layout: Layout, state: State, seats: Sequence[SeatLabel], changes: Changes
) -> dict[Hex, Card]:
    """Place every city's name, height and cubes, and then its climbers and claims clear of them."""
    taken: list[Box] = []

    def placed(card: Card, at: Point, reach: int) -> Card:
        if not card:
            return []
        wanted = bounds(card).moved(*at)
        spot = clear_spot(wanted, taken, reach=reach, step=10) or wanted
        right, down = at[0] + spot.left - wanted.left, at[1] + spot.top - wanted.top
        card = [piece.moved(right, down) for piece in card]
        taken.extend(piece.box for piece in card)
        return card

    cards = {
        city.hex: placed(_facts(state, city, changes), _roomy_spot(layout, city.hex), 50)
        for city in state.board.cities
    }
    for city, card in cards.items():
        spot_of_party, is_above = _party_spot(layout, city, card)
        party = _stacked(_party(state, seats, changes, city), upward=is_above)
        card += placed(party, spot_of_party, 120)
    for route in state.board.routes:
        tray = claims_on(route.side, state, seats, changes, _CLAIMS_RADIUS)
        if tray and (spot := claims_spot(layout, route.side)):
            cards[route.summit] += placed([_whole(tray)], spot, 80)
    return cards


def _party_spot(layout: Layout, city: Hex, card: Card) -> tuple[Point, bool]:
    """Where a city's climbers go so as to hide no wall, and whether that is above its card."""
    walled, (x, _) = walled_edges(layout.board, city), card[0].box.centre
    if TOP not in walled:
        return (x, card[0].box.top), True
    if BOTTOM not in walled:
        return (x, bounds(card).bottom), False
    return (x, layout.centres[city][1] - _PAST_A_WALL), True


def _roomy_spot(layout: Layout, city: Hex) -> Point:
    """Where a city's card goes. It is wider than a hex, so those of touching cities lean apart."""
    board, (x, y) = layout.board, layout.centres[city]
    beside = (layout.centres[each] for each in board.city_at if each in board.grid.neighbours[city])
    lean = sum({(x > other) - (x < other) for other, _ in beside})
    return (x + _ELBOW_ROOM * lean, y)


def _facts(state: State, city: City, changes: Changes) -> Card:
    name = _whole(_name_plate(city))
    small_print = _whole(colours_and_height(state.accepts(city.hex), city.feet, SMALLEST))
    cubes = _stacked(_wrapped(_cubes(state, city.hex, changes)), upward=False)
    return [
        small_print.moved(0, -(name.box.height + small_print.box.height) / 2),
        name,
        *(piece.moved(0, name.box.bottom) for piece in cubes),
    ]


def _cubes(state: State, city: Hex, changes: Changes) -> Iterator[Piece]:
    """A city's cubes: loose if few, or else counted by colour. Those that have gone come last."""
    counts = Counter(sorted(state.cubes[city], key=list(Colour).index))
    new, gone = changes.cubes.get(city, Counter()), changes.cubes_gone.get(city, Counter())
    is_crowded = counts.total() + gone.total() > _MOST_IN_A_ROW
    for colour, count in counts.items():
        if is_crowded and count > 1:
            yield _cube(cube(colour, _CUBE, count=count, is_new=colour in new))
        else:
            for index in range(count):
                yield _cube(cube(colour, _CUBE, is_new=index >= count - new[colour]))
    for colour, count in gone.items():
        yield _cube(_gone_cube(colour, count))


def _party(state: State, seats: Sequence[SeatLabel], changes: Changes, city: Hex) -> list[Card]:
    arrived = {(each.seat, each.side) for each in changes.moved}
    climbers = [
        _climber(seats[seat].colour, climber.summited, is_new=(seat, climber.side) in arrived)
        for seat, player in enumerate(state.players)
        for climber in player.climbers
        if climber.at == city
    ]
    climbers += (_gone_climber(seats[it.seat].colour) for it in changes.moved if it.start == city)
    pieces = [Piece(each, Box.around(ORIGIN, (_CLIMBER + 2, _CLIMBER + 4))) for each in climbers]
    return [pieces[at : at + _MOST_IN_A_ROW] for at in range(0, len(pieces), _MOST_IN_A_ROW)]


def _wrapped(pieces: Iterable[Piece]) -> list[Card]:
    rows: list[Card] = []
    for piece in pieces:
        if not rows or sum(each.box.width for each in (*rows[-1], piece)) > _WIDEST_CUBES:
            rows.append([])
        rows[-1].append(piece)
    return rows


def _stacked(rows: Sequence[Card], *, upward: bool) -> Card:
    """Centre some rows, and stack them from the origin."""
    card = []
    for index, row in enumerate(rows):
        x = sum(piece.box.width for piece in row) / 2
        y = (index + 0.5) * row[0].box.height * (-1 if upward else 1)
        # From the right, so that no cube covers the corner mark of a new one.
        for piece in reversed(row):
            card.append(piece.moved(x - piece.box.width / 2, y))
            x -= piece.box.width
    return card


def _whole(image: Image.Image) -> Piece:
    return Piece(image, Box.around(ORIGIN, image.size))


def _cube(image: Image.Image) -> Piece:
    return Piece(image, Box.around(ORIGIN, (image.width - _CUBE // 2 - 1, _CUBE + 1)))


@sprite
def _name_plate(city: City) -> Image.Image:
    name, ink = drawable(city.name, city.hex), plate_ink(city)
    lines = [name] if length(name, Weight.PLAIN) * SMALLEST <= _WIDEST_NAME else halves(name)
    lines = [shortened(each, SMALLEST, Weight.PLAIN, _WIDEST_LINE) for each in lines]
    width, height = max(length(each, Weight.PLAIN) for each in lines) + 0.55, len(lines) + 0.28
    sketch = Sketch(width, height, SMALLEST)
    sketch.box(ORIGIN, width, height, WHITE if ink is NIGHT else NIGHT, corner=0.36)
    sketch.box(ORIGIN, width - 0.14, height - 0.14, ink, corner=0.3)
    for words, y in zip(lines, spaced(len(lines), 1), strict=True):
        sketch.write((0, y - 0.04), words, 1, legible_on(ink), Weight.PLAIN)
    return sketch.finish()


@sprite
def _gone_cube(colour: Colour, count: int) -> Image.Image:
    """A cube that has gone: hollow and struck through."""
    ink, width = GOODS[colour], 1 if count == 1 else 1.6
    sketch = Sketch(width + 0.5, 1.5, _CUBE)
    sketch.box(ORIGIN, width, 1, ink, corner=0.2)
    sketch.box(ORIGIN, width - 0.16, 0.84, PAPER, corner=0.14)
    sketch.write(
        ORIGIN, f"{count if count > 1 else ''}{LETTERS[colour]}", 0.72, SLATE, Weight.PLAIN
    )
    sketch.line([(-width / 2, 0.45), (width / 2, -0.45)], 0.08, DANGER)
    return sketch.finish()


@sprite
def _climber(colour: SeatColour, summited: bool, *, is_new: bool) -> Image.Image:
    sketch = Sketch(1.4, 1.4, _CLIMBER)
    sketch.box(ORIGIN, 1.12, 1.12, NIGHT, corner=0.35)
    if is_new:
        sketch.box(ORIGIN, 1.04, 1.04, GOLD, corner=0.31)
    image = sketch.finish()
    piece = token(colour, 0.92 * _CLIMBER, summited=summited)
    overlay(image, piece, (image.width / 2, image.height / 2))
    return image


@sprite
def _gone_climber(colour: SeatColour) -> Image.Image:
    """A climber that has gone: faint and struck through."""
    image = token(colour, 0.8 * _CLIMBER).copy()
    image.putalpha(image.getchannel("A").point(lambda level: level * 2 // 3))
    sketch = Sketch(1, 1, _CLIMBER)
    sketch.line([(-0.38, 0.38), (0.38, -0.38)], 0.08, DANGER)
    overlay(image, sketch.finish(), (image.width / 2, image.height / 2))
    return image
