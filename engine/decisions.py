"""What the seat that is due is being asked."""

from typing import TypeAlias

from msgspec import Struct

from engine.base.finance import SHARE_PRICE
from engine.base.goods import Cubes
from engine.base.hexes import Hex
from engine.base.refusals import IllegalAction, Rule
from engine.rules import build, climbers, move, specials
from engine.state import Phase, Special, State


class IssuingShares(Struct, frozen=True):
    """Issuing from none to `most` shares, each of which raises `price` dollars."""

    most: int
    price: int


class Bidding(Struct, frozen=True):
    """Bidding, dropping out or perhaps passing. No bid is possible if `highest` < `lowest`."""

    lowest: int
    highest: int
    may_pass: bool
    drop_cost: int
    """What the seat pays if it drops out now."""


class ChoosingAction(Struct, frozen=True):
    """Choosing one of the actions that nobody has taken."""

    free: tuple[Special, ...]


class PlacingCube(Struct, frozen=True):
    """Putting one of the Resupply cubes on any city."""

    drawn: Cubes


class PlacingClimber(Struct, frozen=True):
    """Starting a climber on one of these Base Camps."""

    camps: tuple[Hex, ...]


class Building(Struct, frozen=True):
    """Building track, claiming a Summit route or passing."""

    builds_left: int
    tile_cost: int


class Moving(Struct, frozen=True):
    """Making move `number`, counted from 1, of the turn's `rounds`."""

    number: int
    rounds: int
    may_improve: bool


Decision: TypeAlias = (
    IssuingShares | Bidding | ChoosingAction | PlacingCube | PlacingClimber | Building | Moving
)


def decision(state: State) -> Decision:
    """What the game is waiting for. Raises `IllegalAction` if it is waiting for nothing."""
    match state.phase:
        case Phase.SHARES:
            return IssuingShares(state.player.shares_left, SHARE_PRICE)
        case Phase.AUCTION:
            assert state.auction
            auction, drop_cost = state.auction, state.auction.drop().price(state.seat)
            return Bidding(auction.lowest_bid, state.player.cash, auction.may_pass, drop_cost)
        case Phase.ACTIONS if state.drawn:
            return PlacingCube(state.drawn)
        case Phase.ACTIONS:
            return ChoosingAction(tuple(specials.free(state)))
        case Phase.CLIMBERS:
            return PlacingClimber(tuple(climbers.open_camps(state)))
        case Phase.BUILD:
            return Building(build.builds_left(state), build.TILE_COST)
        case Phase.MOVE:
            number = move.ROUNDS - state.queue.count(state.seat) + 1
            return Moving(number, move.ROUNDS, move.may_improve(state.player))
        case Phase.CLOSE | Phase.OVER:
            raise IllegalAction("There is nothing to decide.", Rule.TURN)
