"""Setting one decision against its alternatives, each played out over the same imagined dice."""

from collections.abc import Sequence
from functools import cache
from math import sqrt
from statistics import fmean, stdev
from typing import NamedTuple

from msgspec import Struct

from engine.actions import Bid, Move, Pass
from engine.computer.expert.candidates import candidates
from engine.computer.expert.chances import chances
from engine.computer.expert.foresight import Foresight, Imagined, Reply
from engine.computer.reviewing.bids import winning_bid
from engine.computer.reviewing.contrasts import reasons
from engine.computer.reviewing.findings import Mistake
from engine.computer.reviewing.turns import Played
from engine.events import Event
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
_IF_LOWER = ("A rival would have topped a lower bid.",)


class Decision(NamedTuple):
    number: int
    state: State
    moves: tuple[Move, ...]
    """One move, or all the builds of a go."""
    outcome: float = 0
    """The player's chance of winning once the turn had really been played."""
    highest_bid: int = 0
    """Of the real auction. A bid that a rival was ready to match would have won nothing."""

    @property
    def seat(self) -> int:
        return self.state.seat

    def is_alternative(self, move: Move) -> bool:
        is_matched = isinstance(move, Bid) and move.dollars <= self.highest_bid
        return not is_matched and (move,) != self.moves


class Suspicion(Struct, frozen=True):
    decision: Decision
    alternative: Move
    gap: float

    @property
    def seat(self) -> int:
        return self.decision.seat

    @property
    def occasion(self) -> tuple[int, int]:
        """The seat and the turn."""
        return self.seat, self.decision.state.turn


def screen(decision: Decision) -> Suspicion | None:
    """The best of a few alternatives. One sample both chose and measured it, so it is flattered."""
    state, foresight = decision.state, Foresight(decision.state, seed=0)
    others = list(filter(decision.is_alternative, candidates(foresight)))[:_ALTERNATIVES]

    @cache
    def hope(move: Move) -> float:
        return foresight.imagine(move, _SCREENING_SAMPLE).chances[state.seat]

    best = max(others, key=hope, default=None)
    if best is None or hope(best) - decision.outcome < _LEAST_SUSPECTED:
        return None
    made = _Line(state, decision.moves).imagine(_SCREENING_SAMPLE).chances[state.seat]
    bar = max(made, decision.outcome)
    if isinstance(best, Bid):
        best = winning_bid(state, lambda bid: hope(bid) - bar >= _LEAST_SUSPECTED)
    if best is None or not decision.is_alternative(best):
        return None
    gap = hope(best) - bar
    return Suspicion(decision, best, gap) if gap >= _LEAST_SUSPECTED else None


def confirm(suspicion: Suspicion, played: Played) -> Mistake | None:
    """Only if fresh samples bear it out, and show what made the difference.

    The real turn must have gone worse too, as the player may have had a plan that we do not see.
    """
    decision, state = suspicion.decision, suspicion.decision.state
    replies = _real_auction(played) if state.phase is Phase.SHARES else []
    made = _Line(state, decision.moves, replies)
    better = _Line(state, _whole_go(state, suspicion.alternative), replies)
    lines = [[line.judge(sample) for sample in _FRESH_SAMPLES] for line in (made, better)]
    low, high = ([each.chances[state.seat] for each in line] for line in lines)
    gaps = [b - a for a, b in zip(low, high, strict=True)]
    chance = max(fmean(low), decision.outcome)
    is_misjudged = chance - fmean(low) > _MOST_UNDERRATED
    if is_misjudged or not is_clear(gaps) or fmean(high) - chance < LEAST_COST:
        return None
    outcomes = ([(each.state, each.events) for each in line] for line in lines)
    if not (why := reasons(state, played.outcome(), *outcomes)):
        return None
    return Mistake(
        number=decision.number,
        position=state.position,
        made=made.events,
        better=better.events,
        better_moves=tuple(map(notate, better.moves)),
        chance=chance,
        better_chance=fmean(high),
        why=(*why, _IF_LOWER) if _is_raised(state, suspicion.alternative) else why,
    )


def is_clear(gaps: list[float]) -> bool:
    return fmean(gaps) >= max(LEAST_COST, _STANDARD_ERRORS * stdev(gaps) / sqrt(len(gaps)))


class _Line:
    """A go of builds is laid whole before anyone plans, so that its order makes no difference."""

    def __init__(
        self, state: State, moves: tuple[Move, ...], replies: Sequence[Reply] = ()
    ) -> None:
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
        self.events, self._foresight = tuple(events), Foresight(state, replies=replies)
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


def _real_auction(played: Played) -> list[Reply]:
    """With the shares before it. Imagined rivals would drop out, and give first place away."""
    steps = zip(played.positions[1:], played.actions[1:], strict=False)
    return [
        Reply(state.seat, state.phase, move)
        for state, move in steps
        if state.phase in (Phase.SHARES, Phase.AUCTION) and isinstance(move, Move)
    ]


def _whole_go(state: State, first: Move) -> tuple[Move, ...]:
    moves = [first]
    if state.phase is Phase.BUILD and first != Pass():
        while builds_left(state := rehearse(state, moves[-1]).state):
            if (likeliest := candidates(Foresight(state, seed=0))[0]) == Pass():
                break
            moves.append(likeliest)
    return tuple(moves)


def _is_raised(state: State, move: Move) -> bool:
    return bool(state.auction and isinstance(move, Bid) and move.dollars > state.auction.lowest_bid)
