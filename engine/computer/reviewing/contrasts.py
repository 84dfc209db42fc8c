"""Why one move is better than another: a cause, and what came of it."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple, TypeAlias

from engine.computer.reviewing.causes import CAUSES
from engine.computer.reviewing.effects import (
    EFFECTS,
    climb,
    ending,
    going_out,
    next_climb,
    rivals_climb,
)
from engine.computer.reviewing.findings import Sentence
from engine.computer.reviewing.turns import Comparison, Turn
from engine.events import Outcome
from engine.state import Phase, State

_Teller: TypeAlias = Callable[[Comparison], Iterator[Sentence]]


class Contrast(NamedTuple):
    is_effect: bool
    """It says what came of the difference, rather than how that arose."""
    rank: int
    """The lower, the more it explains."""
    teller: _Teller
    sentence: Sentence

    @property
    def gist(self) -> object:
        """What is said of whom, without its places and sums."""
        return self.teller, *(part for part in self.sentence if isinstance(part, int))


def reasons(
    state: State, real: Outcome, made: Sequence[Outcome], better: Sequence[Outcome]
) -> tuple[Sentence, ...]:
    """The weightiest cause, if any shows, and the weightiest effect.

    Each sets the real turn against most of the better ones, so that it is true of the game. Its
    gist holds in most of the imagined pairs too, so that it is the decision's doing.
    """
    pairs = zip(made, better, strict=True)
    gists = Counter(gist for pair in pairs for gist in {c.gist for c in contrasts(state, *pair)})
    within_reach = (line for line in better if not _needs_luck(state, real, line))
    shown = Counter(each for line in within_reach for each in set(contrasts(state, real, line)))
    usual = (each for each in shown if 2 * min(shown[each], gists[each.gist]) > len(better))
    in_order = sorted(usual, key=lambda each: (each.is_effect, each.rank, repr(each.sentence)))
    if all(each.is_effect for each in in_order):
        in_order = [each for each in in_order if not _needs_a_cause(state, each.teller)]
    kinds = groupby(in_order, key=lambda each: each.is_effect)
    return run_together(tuple(next(kind).sentence for _, kind in kinds))


def contrasts(state: State, made: Outcome, better: Outcome) -> Iterator[Contrast]:
    lines = Comparison(state, made, better)
    for is_effect, tellers in zip((False, True), _causes_and_effects(lines), strict=True):
        for rank, tell in enumerate(tellers):
            yield from (Contrast(is_effect, rank, tell, sentence) for sentence in tell(lines))


def run_together(sentences: tuple[Sentence, ...]) -> tuple[Sentence, ...]:
    """Two that begin alike make one."""
    match sentences:
        case (int(who), str(first)), (int(same), str(second)) if who == same:
            for opening in (" could then ", " would then be ", " would then "):
                if first.startswith(opening) and second.startswith(opening):
                    return (
                        (who, f"{first.removesuffix('.')}, and {second.removeprefix(opening)}"),
                    )
    return sentences


def _needs_luck(state: State, real: Outcome, better: Outcome) -> bool:
    """Whether it climbs by track that imagined rivals lay, and the real ones did not."""
    turn, (end, _) = Turn(better, state.seat), real
    imagined = set(turn.state.links) - {*end.links, *turn.built}
    return not imagined.isdisjoint(turn.travelled)


def _needs_a_cause(state: State, effect: _Teller) -> bool:
    """Any change sends imagined players other ways, which is no fault of the decision."""
    return (
        state.phase is not Phase.MOVE if effect is climb else effect in (rivals_climb, next_climb)
    )


def _causes_and_effects(lines: Comparison) -> tuple[Sequence[_Teller], Sequence[_Teller]]:
    made, better = lines.made, lines.better
    if made.player.out or better.player.out:
        return [], [going_out]
    # With more money, a player can always do the same, so any other loss is the line's fault.
    has_borrowed_more = made.player.shares > better.player.shares
    if has_borrowed_more and (made.spots, made.earned) != (better.spots, better.earned):
        return [], []
    return CAUSES, [ending] if made.state.result or better.state.result else EFFECTS
