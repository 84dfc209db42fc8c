"""A correction as records hold it: by seat and hex label, and with no abbreviations."""

import re
from contextlib import suppress

from engine.actions import Correct
from engine.base.goods import Colour
from engine.base.tiles import Tile, tile_of
from engine.board import Side
from engine.corrections import Change, Holding, MoveCube, SetClimber, SetHolding, SetTile
from engine.notation.names import unclear
from engine.state import State

BAG = "bag"
TRACK = re.compile(r"([0-5])-([0-5])")


def write_change(change: Change) -> str:
    match change:
        case SetHolding(seat, holding, amount):
            return f"{holding} {seat} {amount}"
        case MoveCube(colour, start, end):
            return f"cube {colour} {start or BAG} {end or BAG}"
        case SetClimber(seat, side, city, summited):
            return f"climber {seat} {side} {city}" + " summited" * summited
        case SetTile(place, tile):
            return f"tile {place} {write_tile(tile) or 'none'}"


def write_tile(tile: Tile) -> str:
    return " ".join(f"{one}-{other}" for one, other in tile)


def tile_in(text: str) -> Tile:
    return tile_of((int(one), int(other)) for one, other in TRACK.findall(text))


def read_correct(text: str, state: State) -> Correct:
    with suppress(ValueError):
        if write_change(change := _change(text)) == text:
            return Correct(change)
    raise unclear(
        'A correction is written as in "correct cash 0 12", "correct cube red bag F13", '
        '"correct climber 0 nepal F11 summited" or "correct tile F12 0-3".'
    )


def _change(text: str) -> Change:
    match text.split():
        case ["cube", colour, *ends]:
            start, end = (None if each == BAG else each for each in ends)
            return MoveCube(Colour(colour), start, end)
        case ["climber", seat, side, city, *summited]:
            return SetClimber(int(seat), Side(side), city, bool(summited))
        case ["tile", place, *_]:
            return SetTile(place, tile_in(text))
        case [holding, seat, amount]:
            return SetHolding(int(seat), Holding(holding), int(amount))
    raise ValueError(text)
