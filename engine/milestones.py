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


def is_onward(state: State, climber: Climber, city: Hex) -> bool:
    """Whether going there is up before the Summit, or down or home after it."""
    board = state.board
    rise = board.city_at[city].feet - board.city_at[climber.at or city].feet
    if not climber.summited:
        return rise > 0
    return climber.at not in board.base_camps and (rise < 0 or city in board.base_camps)


def milestone_of(state: State, move: Move) -> Milestone | None:
    match move:
        case Deliver(side, _, (*_, city)) | Plod(side, city):
            return milestone_at(state, state.seat, state.player.climber(side), city)
    return None
