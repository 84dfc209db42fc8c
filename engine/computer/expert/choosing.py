"""The expert's move: the candidate after which it is likeliest to win."""

from functools import cache
from statistics import fmean

from engine.actions import Build, Choose, IssueShares, Move
from engine.computer.advice import Advice
from engine.computer.building import is_safe
from engine.computer.expert.candidates import candidates
from engine.computer.expert.explaining import explain
from engine.computer.expert.foresight import Foresight
from engine.outlook import Danger
from engine.rehearsal import rehearse
from engine.rules.ending import score
from engine.state import Special, State

SAMPLES = 3
"""Of dice and draws, before it departs from its first thought. One is enough to keep to it."""
DOUBT = 0.01
"""The chance that a departure must gain, where the game is even."""
USUAL_BID = 3
"""What it allows for going first, when it borrows."""
POINT = 0.0005
"""A point of score, which tells apart two games that are alike won or alike lost."""
NERVE = {None: 1, Danger.LIKELY: 0.75, Danger.CERTAIN: 0}
"""How far it trusts a turn that goes well in its imagination, if it would otherwise go out."""


def advise(state: State, seed: int) -> Advice:
    foresight = Foresight(state, seed)
    move = _best(foresight, *candidates(foresight))
    return Advice(move, explain(foresight.planner, move))


def _best(foresight: Foresight, first: Move, *others: Move) -> Move:
    state, judge = foresight.state, _Judge(foresight)
    likelier = (m for m in others if judge.at_a_glance(m) > judge.at_a_glance(first))
    ranked = sorted(likelier, key=judge.at_a_glance, reverse=True)
    challenger = next((m for m in ranked if not isinstance(m, Build) or is_safe(state, m)), None)
    return challenger if challenger and judge.is_surely_better(challenger, first) else first


class _Judge:
    def __init__(self, foresight: Foresight) -> None:
        self._foresight, self._state = foresight, foresight.state
        self._value = cache(self._imagine)
        self._nerve = cache(lambda move: NERVE[rehearse(foresight.state, move).danger])

    def at_a_glance(self, move: Move) -> float:
        return self.with_care(move) if move == Choose(Special.RESUPPLY) else self._over(move, 1)

    def with_care(self, move: Move) -> float:
        return self._over(move, SAMPLES)

    def is_surely_better(self, move: Move, other: Move) -> bool:
        bar = self.with_care(other)
        return self.with_care(move) > bar + 4 * DOUBT * bar * (1 - bar)

    def _over(self, move: Move, samples: int) -> float:
        bids = (0, USUAL_BID) if isinstance(move, IssueShares) else (0,)
        bid = max(bids, key=lambda dollars: self._value(move, 0, dollars))
        return fmean(self._value(move, sample, bid) for sample in range(samples))

    def _imagine(self, move: Move, sample: int, bid: int) -> float:
        seat = self._state.seat
        chances, _, state = self._foresight.imagine(move, sample, bid)
        if state.players[seat].out:
            return 0
        scores = [score(player).total for player in state.players]
        lead = scores.pop(seat) - max(scores)
        margin = POINT * (100 + lead) if state.result else 0
        return (chances[seat] + margin) * self._nerve(move)
