"""Setting one decision against its alternatives, each played out over the same imagined dice."""

from collections import Counter
from itertools import groupby
from math import sqrt
from statistics import fmean, stdev
from typing import NamedTuple

from msgspec import Struct

from engine.actions import Bid, Move, Pass
from engine.computer.expert.candidates import candidates
from engine.computer.expert.chances import chances
from engine.computer.expert.foresight import Foresight, Imagined
from engine.computer.reviewing.contrasts import contrasts, run_together
from engine.computer.reviewing.findings import Mistake, Sentence
from engine.events import BidMade, Event
from engine.notation import notate
from engine.rehearsal import rehearse
from engine.rules.build import builds_left
from engine.state import Phase, State

LEAST_COST = 0.08
"""Less is within the error of the judgement itself, which no number of samples would show."""

_LEAST_SUSPECTED = LEAST_COST / 2
_MOST_UNDERRATED = 0.2
"""If the real turn went better by more than this, the imagined one is no picture of it."""
_ALTERNATIVES = 3
_SCREENING_SAMPLE = 0
_FRESH_SAMPLES = range(1, 7)
_STANDARD_ERRORS = 2.6
"""Student's t for so few samples, at 95% on both sides."""
_IF_UNOPPOSED = ("This supposes that the bid would have won.",)


class Decision(NamedTuple):
    number: int
    state: State
    moves: tuple[Move, ...]
    """One move, or all the builds of a go."""
    outcome: float = 0
    """The player's chance of winning once the turn had really been played."""
    highest_bid: int = 0
    """Of the real auction. A bid that a rival was ready to match would have won nothing."""

    def is_alternative(self, move: Move) -> bool:
        is_matched = isinstance(move, Bid) and move.dollars <= self.highest_bid
        return not is_matched and (move,) != self.moves


class Suspicion(Struct, frozen=True):
    decision: Decision
    alternative: Move
    gap: float


def screen(decision: Decision) -> Suspicion | None:
    """The best of a few alternatives. One sample both chose and measured it, so it is flattered."""
    state, foresight = decision.state, Foresight(decision.state, seed=0)
    others = list(filter(decision.is_alternative, candidates(foresight)))[:_ALTERNATIVES]
    hopes = {
        move: foresight.imagine(move, _SCREENING_SAMPLE).chances[state.seat] for move in others
    }
    best = max(hopes, key=hopes.__getitem__, default=None)
    if best is None or hopes[best] - decision.outcome < _LEAST_SUSPECTED:
        return None
    made = _Line(state, decision.moves).imagine(_SCREENING_SAMPLE).chances[state.seat]
    gap = hopes[best] - max(made, decision.outcome)
    return Suspicion(decision, best, gap) if gap >= _LEAST_SUSPECTED else None


def confirm(suspicion: Suspicion) -> Mistake | None:
    """Only if fresh samples bear it out, and show what made the difference.

    The real turn must have gone worse too, as the player may have had a plan that we do not see.
    """
    decision, state = suspicion.decision, suspicion.decision.state
    made = _Line(state, decision.moves)
    better = _Line(state, _whole_go(state, suspicion.alternative))
    pairs = [(made.judge(sample), better.judge(sample)) for sample in _FRESH_SAMPLES]
    low, high = ([each.chances[state.seat] for each in line] for line in zip(*pairs, strict=True))
    gaps = [b - a for a, b in zip(low, high, strict=True)]
    chance = max(fmean(low), decision.outcome)
    is_misjudged = chance - fmean(low) > _MOST_UNDERRATED
    if is_misjudged or not is_clear(gaps) or fmean(high) - chance < LEAST_COST:
        return None
    if not (why := _reasons(state, pairs)):
        return None
    bids = [event for event in pairs[0][1].events if isinstance(event, BidMade)]
    is_unopposed = isinstance(suspicion.alternative, Bid) and len(bids) == 1
    return Mistake(
        number=decision.number,
        position=state.position,
        made=made.events,
        better=better.events,
        better_moves=tuple(map(notate, better.moves)),
        chance=chance,
        better_chance=fmean(high),
        why=(*why, _IF_UNOPPOSED) if is_unopposed else why,
    )


def is_clear(gaps: list[float]) -> bool:
    return fmean(gaps) >= max(LEAST_COST, _STANDARD_ERRORS * stdev(gaps) / sqrt(len(gaps)))


class _Line:
    """A go of builds is laid whole before anyone plans, so that its order makes no difference."""

    def __init__(self, state: State, moves: tuple[Move, ...]) -> None:
        self.moves = moves
        events: list[Event] = []
        if state.phase is Phase.BUILD and moves != (Pass(),):
            for move in moves:
                step = rehearse(state, move)
                state, events = step.state, events + step.events
            self._next: Move = Pass()
        else:
            (self._next,) = moves
            events = rehearse(state, self._next).events[:1]
        self.events, self._foresight = tuple(events), Foresight(state, seed=0)
        self._earlier = events if self._next not in moves else []

    def imagine(self, sample: int) -> Imagined:
        imagined = self._foresight.imagine(self._next, sample)
        return imagined._replace(events=self._earlier + imagined.events)

    def judge(self, sample: int) -> Imagined:
        """More slowly, with the map searched afresh as it is for the chart."""
        imagined = self.imagine(sample)
        if imagined.state.result:
            return imagined
        return imagined._replace(chances=chances(imagined.state))


def _whole_go(state: State, first: Move) -> tuple[Move, ...]:
    moves = [first]
    if state.phase is Phase.BUILD and first != Pass():
        while builds_left(state := rehearse(state, moves[-1]).state):
            if (likeliest := candidates(Foresight(state, seed=0))[0]) == Pass():
                break
            moves.append(likeliest)
    return tuple(moves)


def _reasons(state: State, pairs: list[tuple[Imagined, Imagined]]) -> tuple[Sentence, ...]:
    """The weightiest of those that most of the samples show: a cause if any is, and an effect."""
    shown = Counter(each for pair in pairs for each in set(contrasts(state, *pair)))
    usual = (each for each in shown if 2 * shown[each] > len(pairs))
    in_order = sorted(usual, key=lambda each: (each.is_effect, each.rank, repr(each.sentence)))
    kinds = groupby(in_order, key=lambda each: each.is_effect)
    return run_together(tuple(next(kind).sentence for _, kind in kinds))
