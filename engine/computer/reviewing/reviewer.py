"""Making a review, in pieces that are each a moment's work."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby, zip_longest
from typing import TypeAlias

from engine.actions import Action, Bid, Move, Pass
from engine.computer.expert.chances import chances
from engine.computer.reviewing.comparing import Decision, Suspicion, confirm, screen
from engine.computer.reviewing.findings import Mistake, Review
from engine.state import Phase, State

MOST_SCREENED = 320
"""On a board no larger than the standard one."""
MOST_CONFIRMED = 4
"""For each player, as is the next."""
MOST_NAMED = 3

_STANDARD_CITIES = 26
_SCREENINGS_TO_A_CONFIRMATION = 9

Finding: TypeAlias = Suspicion | Mistake | tuple[float, ...] | None
Piece: TypeAlias = Callable[[], Finding]


class Reviewer:
    """Reviews a finished game, given its every position and the actions between them.

    Call each of `pieces`, in any process, and `note` what it returns before taking the next.
    The same game always gives the same `review`.
    """

    def __init__(self, positions: Sequence[State], actions: Sequence[Action]) -> None:
        if not positions[-1].result:
            raise ValueError("Only a game that is over can be reviewed.")
        *running, end = positions
        turns = groupby(running, key=lambda state: state.turn)
        self._charted = [*(next(states) for _, states in turns), end]
        self._decisions = list(_decisions(running, actions))
        self._seats = range(len(end.players))
        size = max(len(end.board.cities) / _STANDARD_CITIES, 1)
        self._examined = min(len(self._decisions), int(MOST_SCREENED / size**2))

        self._chances: list[tuple[float, ...]] = []
        self._suspicions: list[Suspicion] = []
        self._mistakes: list[Mistake] = []
        self._done = 0
        confirming = _SCREENINGS_TO_A_CONFIRMATION * MOST_CONFIRMED * len(self._seats)
        self._work = len(self._charted) + self._examined + confirming

    @property
    def progress(self) -> float:
        """From 0 to 1."""
        return self._done / self._work

    def pieces(self) -> Iterator[Piece]:
        """All the work, of which there is only so much on any board and in any game."""
        for state in self._charted:
            yield partial(chances, state)
            self._done += 1
        for decision in self._worth_screening():
            yield partial(screen, decision._replace(outcome=self._chance_after(decision)))
            self._done += 1
        suspicions = self._worth_confirming()
        for left, suspicion in zip(range(len(suspicions), 0, -1), suspicions, strict=True):
            yield partial(confirm, suspicion)
            self._done += (self._work - self._done) // left
        self._done = self._work

    def note(self, finding: Finding) -> None:
        """Take in what the latest piece returned."""
        match finding:
            case Mistake():
                self._mistakes.append(finding)
            case Suspicion():
                self._suspicions.append(finding)
            case tuple():
                self._chances.append(finding)

    @property
    def review(self) -> Review:
        """Once every piece is noted."""
        by_cost = sorted(self._mistakes, key=lambda mistake: -mistake.cost)
        named = (m for n in self._seats for m in [m for m in by_cost if m.seat == n][:MOST_NAMED])
        return Review(
            chances=tuple(self._chances),
            mistakes=tuple(sorted(named, key=lambda mistake: mistake.number)),
            decisions=len(self._decisions),
            examined=self._examined,
        )

    def _chance_after(self, decision: Decision) -> float:
        return self._chances[decision.state.turn][decision.state.seat]

    def _worth_screening(self) -> list[Decision]:
        """If not all can be, each player's from the turns that went worst for them."""

        def gain(decision: Decision) -> float:
            state = decision.state
            return self._chance_after(decision) - self._chances[state.turn - 1][state.seat]

        worst_first = sorted(self._decisions, key=gain)
        by_seat = ([each for each in worst_first if each.state.seat == n] for n in self._seats)
        in_turns = [each for round_ in zip_longest(*by_seat) for each in round_ if each]
        # Neighbours share a map, and so the search of it.
        return sorted(in_turns[: self._examined], key=lambda decision: decision.number)

    def _worth_confirming(self) -> list[Suspicion]:
        """One for a player's turn, as its mistakes mostly tell the same story."""
        least_first = sorted(self._suspicions, key=lambda suspicion: suspicion.gap)
        worst = {(s.decision.state.seat, s.decision.state.turn): s for s in least_first}
        by_gap = sorted(worst.values(), key=lambda suspicion: -suspicion.gap)
        by_seat = ([each for each in by_gap if each.decision.state.seat == n] for n in self._seats)
        return [each for own in by_seat for each in own[:MOST_CONFIRMED]]


def _decisions(positions: Sequence[State], actions: Sequence[Action]) -> Iterator[Decision]:
    """Forced moves are not among the actions. Leaving a game is not a decision to judge."""

    def go(step: Decision) -> object:
        state = step.state
        return (state.turn, state.seat) if state.phase is Phase.BUILD else step.number

    played = list(zip(positions, actions, strict=True))
    last_bids = {state.turn: bid.dollars for state, bid in played if isinstance(bid, Bid)}
    steps = (
        Decision(number, state, (action,), highest_bid=last_bids.get(state.turn, 0))
        for number, (state, action) in enumerate(played)
        if isinstance(action, Move)
    )
    for _, (first, *rest) in groupby(steps, key=go):
        builds = (move for step in rest for move in step.moves if move != Pass())
        yield first._replace(moves=(*first.moves, *builds))
