"""The moves that count in the race."""

from enum import StrEnum

from engine.actions import Deliver, Move, Plod
from engine.base.hexes import Hex
from engine.board import CityKind, Side
from engine.rules.ending import climbers_home
from engine.state import Climber, State


class Milestone(StrEnum):
    """What a climber does by arriving somewhere, greatest first."""

    FINISHES = "finishes"
    SUMMITS = "summits"
    COMES_HOME = "comes home"


def milestone_at(state: State, seat: int, climber: Climber, city: Hex) -> Milestone | None:
    camps = state.board.base_camps
    if not climber.summited:
        return Milestone.SUMMITS if state.board.city_at[city].kind is CityKind.SUMMIT else None
    if city not in camps or climber.at in camps:
        return None
    is_last = climbers_home(state, seat) == len(Side) - 1
    return Milestone.FINISHES if is_last else Milestone.COMES_HOME


def milestone_of(state: State, move: Move) -> Milestone | None:
    match move:
        case Deliver(side, _, (*_, city)) | Plod(side, city):
            return milestone_at(state, state.seat, state.player.climber(side), city)
    return None
