"""The changes that a referee can make to a position, outside the rules of play."""

from enum import StrEnum
from typing import TypeAlias

from msgspec import Struct

from engine.base.goods import Colour
from engine.base.hexes import Hex
from engine.base.tiles import Tile
from engine.board import Side


class Holding(StrEnum):
    CASH = "cash"
    INCOME = "income"
    SHARES = "shares"
    ENGINE = "engine"
    OXYGEN = "oxygen"


class _Change(Struct, frozen=True, tag=True):
    """Events hold these, so their class names never change."""


class SetHolding(_Change, frozen=True):
    seat: int
    holding: Holding
    amount: int


class MoveCube(_Change, frozen=True):
    """None is the bag."""

    colour: Colour
    start: Hex | None
    end: Hex | None


class SetClimber(_Change, frozen=True):
    seat: int
    side: Side
    city: Hex
    summited: bool


class SetTile(_Change, frozen=True):
    hex: Hex
    tile: Tile
    """With no tracks, the hex is left bare."""


Change: TypeAlias = SetHolding | MoveCube | SetClimber | SetTile
