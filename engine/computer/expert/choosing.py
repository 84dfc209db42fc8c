"""The expert's move: the candidate after which it is likeliest to win."""

from statistics import fmean

from engine.actions import Build, Choose, Move
from engine.computer.building import is_safe
from engine.computer.expert.candidates import candidates
from engine.computer.expert.foresight import Foresight, Imagined
from engine.rules.ending import score
from engine.state import Special, State

DOUBT = 0.01
SAMPLES = 1
POINT = 0.001


def best_move(state: State, seed: int) -> Move:
    foresight = Foresight(state, seed)
    moves = candidates(foresight)
    if len(moves) == 1:
        return moves[0]

    def worth(move: Move) -> float:
        samples = range(3 if move == Choose(Special.RESUPPLY) else SAMPLES)
        value = fmean(_value(foresight.imagine(move, n), state.seat) for n in samples)
        return value * (1 + 2 * DOUBT * (move == moves[0]))

    ranked = sorted(moves, key=worth, reverse=True)
    return next(m for m in ranked if not isinstance(m, Build) or is_safe(state, m))


def _value(imagined: Imagined, seat: int) -> float:
    players = imagined.state.players
    if not imagined.state.result:
        return imagined.chances[seat]
    scores = [score(player).total for player in players]
    lead = scores.pop(seat) - max(scores)
    return imagined.chances[seat] + POINT * (100 + lead) - players[seat].out
