"""What becomes of a line that is played for real: moves now, a plan for later, and the rest."""

from itertools import groupby
from typing import NamedTuple, Self

from bot.table.model.orders import Order, order_for
from engine import Phase, Rehearsal, Sandbox


class Division(NamedTuple):
    now: list[Rehearsal]
    planned: dict[tuple[int, Phase], Order]
    """By turn and phase."""
    later: list[Rehearsal]
    """Those that are planned, and those that cannot be."""
    unplannable: list[Rehearsal]
    left_over: int
    """How many moves are of later turns or of other seats."""

    @classmethod
    def of(cls, sandbox: Sandbox, seat: int, *, is_paused: bool) -> Self:
        """Raises `IllegalAction` if a move that is due cannot really be made."""
        now, later = sandbox.for_real(seat)
        left_over = len(sandbox.line) - len(now) - len(later)
        if is_paused:
            now, later = [], now + later
        planned, unplannable = {}, [step for step in later if step.before.drawn]
        ahead = (step for step in later if not step.before.drawn)
        for (turn, phase), run in groupby(ahead, lambda s: (s.before.turn, s.before.phase)):
            steps = list(run)
            if order := order_for(phase, [step.move for step in steps]):
                planned[turn, phase] = order
            else:
                unplannable += steps
        return cls(now, planned, later, unplannable, left_over)
