"""The way in: a move for the seat that is due."""

from collections.abc import Callable, Mapping
from random import Random

from engine.actions import Move
from engine.computer import bidding, building, moving, specials
from engine.computer.advice import Advice
from engine.computer.expert.choosing import advise
from engine.computer.levels import SKILLS, Level
from engine.computer.planner import Planner
from engine.game import legal_moves
from engine.state import Phase, State

_ADVISERS: Mapping[Phase, Callable[[Planner], Advice]] = {
    Phase.SHARES: bidding.issue_shares,
    Phase.AUCTION: bidding.bid,
    Phase.ACTIONS: specials.select,
    Phase.CLIMBERS: moving.place_climber,
    Phase.BUILD: building.build,
    Phase.MOVE: moving.move,
}


def choose(state: State, level: Level = Level.NORMAL, seed: int = 0) -> Advice:
    """A good move for the seat that is due. The same arguments always give the same advice."""
    _require_running(state)
    if level == Level.EXPERT:
        return advise(state, seed)
    return _ADVISERS[state.phase](Planner(state, state.seat, SKILLS[level], seed))


def choose_at_random(state: State, seed: int = 0) -> Move:
    """Any legal move, each as likely as the next."""
    _require_running(state)
    moves = list(legal_moves(state))
    moment = (seed, state.turn, state.phase, state.queue, state.built, state.players, len(moves))
    # Of Random's methods, only random() is promised to stay the same between Pythons.
    return moves[int(Random(repr(moment)).random() * len(moves))]


def _require_running(state: State) -> None:
    if state.due is None:
        raise ValueError("The game is over, so nobody has a move to choose.")
