"""Everything that can be decided."""

from typing import TypeAlias

from msgspec import Struct

from engine.base.goods import Colour
from engine.base.hexes import Hex
from engine.base.routes import Route
from engine.base.tiles import Tile
from engine.board import Side
from engine.corrections import Change, Holding, MoveCube, SetClimber, SetHolding, SetTile
from engine.state import Special

__all__ = [
    "Action",
    "Bid",
    "Build",
    "CallOff",
    "Choose",
    "Claim",
    "Correct",
    "Deliver",
    "Drop",
    "Holding",
    "ImproveEngine",
    "IssueShares",
    "Lay",
    "Move",
    "MoveCube",
    "Pass",
    "Path",
    "PlaceClimber",
    "PlaceCube",
    "Plod",
    "Remove",
    "Resign",
    "SetClimber",
    "SetHolding",
    "SetTile",
]

Path: TypeAlias = tuple[Hex, ...]
"""From a city, over the hexes that the track crosses, to a city or the hex it points at."""


class IssueShares(Struct, frozen=True):
    count: int


class Bid(Struct, frozen=True):
    dollars: int


class Drop(Struct, frozen=True):
    """Drop out of the auction."""


class Pass(Struct, frozen=True):
    """Use Turn Order Pass, finish building, or skip a move."""


class Choose(Struct, frozen=True):
    special: Special


class PlaceCube(Struct, frozen=True):
    colour: Colour
    city: Hex


class PlaceClimber(Struct, frozen=True):
    city: Hex


class Lay(Struct, frozen=True):
    hex: Hex
    tile: Tile


class Build(Struct, frozen=True):
    """Lay every tile that these paths need, or none. Only single lays are listed as legal."""

    paths: tuple[Path, ...]


class Claim(Struct, frozen=True):
    side: Side


class Deliver(Struct, frozen=True):
    climber: Side
    colour: Colour
    route: Route


class Plod(Struct, frozen=True):
    climber: Side
    city: Hex


class ImproveEngine(Struct, frozen=True):
    """Raise the engine by one level."""


class Resign(Struct, frozen=True):
    """Leave the game, whoever is due."""


class Remove(Struct, frozen=True):
    """Be taken out of the game, whoever is due."""


class CallOff(Struct, frozen=True):
    """End the game now, with no winner unless someone has finished. It needs no seat."""


class Correct(Struct, frozen=True):
    """Change the position by a referee's ruling. It needs no seat."""

    change: Change
    reason: str = ""
    """It is passed on to the event, and is no part of the notation."""


Move: TypeAlias = (
    IssueShares
    | Bid
    | Drop
    | Pass
    | Choose
    | PlaceCube
    | PlaceClimber
    | Lay
    | Build
    | Claim
    | Deliver
    | Plod
    | ImproveEngine
)
"""What the seat that is due may answer."""

Action: TypeAlias = Move | Resign | Remove | CallOff | Correct
