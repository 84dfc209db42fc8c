"""Making a review, in pieces that are each a moment's work."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, groupby, product, zip_longest
from typing import NamedTuple, Protocol, TypeAlias, TypeVar

from engine.actions import Action, Bid, Correct, Move, Pass
from engine.computer.expert.chances import chances
from engine.computer.reviewing.comparing import Decision, Suspicion, confirm, screen
from engine.computer.reviewing.falls import explain
from engine.computer.reviewing.findings import Fall, Mistake, Review
from engine.computer.reviewing.turns import Played
from engine.state import Phase, State

MOST_SCREENED = 320
"""On a board no larger than the standard one."""
MOST_CONFIRMED = 6
"""For each player, as are the next two."""
MOST_NAMED = 3
MOST_FALLS = 2
LEAST_FALL = 0.15

_STANDARD_CITIES = 26
_SCREENINGS_TO_A_CONFIRMATION = 5

Finding: TypeAlias = Suspicion | Mistake | Fall | tuple[float, ...] | None
Piece: TypeAlias = Callable[[], Finding]


class _Seated(Protocol):
    @property
    def seat(self) -> int: ...


class _Loss(NamedTuple):
    seat: int
    turn: int
    chance: float


S = TypeVar("S", bound=_Seated)


class Reviewer:
    """Reviews a finished game, given its every position and the actions between them.

    Call each of `pieces`, in any process, and `note` what it returns before taking the next.
    The same game always gives the same `review`.
    """

    def __init__(self, positions: Sequence[State], actions: Sequence[Action]) -> None:
        if not positions[-1].result:
            raise ValueError("Only a game that is over can be reviewed.")
        *running, end = positions
        self._positions, self._actions = positions, actions
        turns = groupby(range(len(running)), key=lambda number: running[number].turn)
        self._turn_starts = [*(next(numbers) for _, numbers in turns), len(running)]
        # By turn. What came before one did not lead to how that turn ended, and so is not judged.
        self._last_corrections = {
            running[number].turn: number
            for number, action in enumerate(actions)
            if isinstance(action, Correct)
        }
        self._decisions = [
            each
            for each in _decisions(running, actions)
            if each.number > self._last_corrections.get(each.state.turn, -1)
        ]
        self._seats = range(len(end.players))
        size = max(len(end.board.cities) / _STANDARD_CITIES, 1)
        self._examined = min(len(self._decisions), int(MOST_SCREENED / size**2))

        self._chances: list[tuple[float, ...]] = []
        self._suspicions: list[Suspicion] = []
        self._mistakes: list[Mistake] = []
        self._falls: list[Fall] = []
        self._done = 0
        confirming = _SCREENINGS_TO_A_CONFIRMATION * MOST_CONFIRMED * len(self._seats)
        self._work = len(self._turn_starts) + self._examined + confirming

    @property
    def progress(self) -> float:
        """From 0 to 1."""
        return self._done / self._work

    def pieces(self) -> Iterator[Piece]:
        """All the work, of which there is only so much on any board and in any game."""
        for number in self._turn_starts:
            yield partial(chances, self._positions[number])
            self._done += 1
        for decision in self._worth_screening():
            outcome = self._chances[decision.state.turn][decision.seat]
            yield partial(screen, decision._replace(outcome=outcome))
            self._done += 1
        suspicions = self._worth_confirming()
        for left, suspicion in zip(range(len(suspicions), 0, -1), suspicions, strict=True):
            # One for a player's turn, as its mistakes mostly tell the same story.
            if suspicion.occasion not in _occasions(self._mistakes):
                yield partial(confirm, suspicion, self._played_from(suspicion.decision.number))
            self._done += (self._work - self._done) // (left + 1)
        for seat, turn, _ in self._worth_explaining():
            played = self._played_from(self._turn_starts[turn - 1])
            yield partial(explain, seat, played, self._chances[turn - 1], self._chances[turn])
        self._done = self._work

    def note(self, finding: Finding) -> None:
        """Take in what the latest piece returned."""
        match finding:
            case Mistake():
                self._mistakes.append(finding)
            case Fall():
                self._falls.append(finding)
            case Suspicion():
                self._suspicions.append(finding)
            case tuple():
                self._chances.append(finding)

    @property
    def review(self) -> Review:
        """Once every piece is noted."""
        return Review(
            chances=tuple(self._chances),
            mistakes=tuple(sorted(self._named(), key=lambda mistake: mistake.number)),
            decisions=len(self._decisions),
            examined=self._examined,
            falls=tuple(sorted(self._falls, key=lambda fall: fall.turn)),
        )

    def _named(self) -> list[Mistake]:
        return _fair_share(self._mistakes, lambda mistake: mistake.cost, MOST_NAMED)

    def _lost(self, seat: int, turn: int) -> float:
        return self._chances[turn - 1][seat] - self._chances[turn][seat]

    def _played_from(self, number: int) -> Played:
        end = self._turn_starts[self._positions[number].turn]
        return Played(self._positions[number : end + 1], self._actions[number:end])

    def _worth_screening(self) -> list[Decision]:
        """If not all can be, each player's from the turns that went worst for them."""
        shared = _fair_share(self._decisions, lambda each: self._lost(each.seat, each.state.turn))
        # Neighbours share a map, and so the search of it.
        return sorted(shared[: self._examined], key=lambda decision: decision.number)

    def _worth_confirming(self) -> list[Suspicion]:
        """The latest first: if a later move could have saved the turn, that is the one to name."""
        by_gap = sorted(self._suspicions, key=lambda each: (each.occasion, -each.gap))
        worst: list[Suspicion] = []
        for _, (first, *others) in groupby(by_gap, key=lambda each: each.occasion):
            alike = (each for each in others if each.gap >= first.gap / 2)
            worst += [first, *sorted(alike, key=lambda each: each.decision.number)[-1:]]
        shared = _fair_share(worst, lambda each: each.gap, MOST_CONFIRMED)
        return sorted(shared, key=lambda each: -each.decision.number)

    def _worth_explaining(self) -> list[_Loss]:
        blamed = _occasions(self._named())
        uncorrected = (n for n in range(1, len(self._chances)) if n not in self._last_corrections)
        turns = product(self._seats, uncorrected)
        losses = (_Loss(*each, self._lost(*each)) for each in turns if each not in blamed)
        large = (loss for loss in losses if loss.chance >= LEAST_FALL)
        return _fair_share(large, lambda loss: loss.chance, MOST_FALLS)


def _fair_share(
    items: Iterable[S], weight: Callable[[S], float], each: int | None = None
) -> list[S]:
    """Every seat's weightiest, then every seat's next, up to so many for `each`."""
    ranked = sorted(items, key=lambda item: (item.seat, -weight(item)))
    by_seat = [list(own)[:each] for _, own in groupby(ranked, key=lambda item: item.seat)]
    return [item for item in chain(*zip_longest(*by_seat)) if item is not None]


def _occasions(mistakes: Iterable[Mistake]) -> set[tuple[int, int]]:
    return {(mistake.seat, mistake.position.turn) for mistake in mistakes}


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
