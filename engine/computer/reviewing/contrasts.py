"""How the turn after the move made differs from the turn after a better one.

"Then" is said of the first, and "would have" of the second. Each sentence is a fact about the two.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias, TypeVar

from engine import events as ev
from engine.base.goods import Colour
from engine.base.hexes import Hex
from engine.board import Board, Side
from engine.computer.distances import Spot
from engine.computer.expert.foresight import Imagined
from engine.computer.levels import SKILLS, Level
from engine.computer.planner import Planner
from engine.computer.reviewing.findings import Sentence
from engine.rules.ending import score
from engine.rules.move import fee
from engine.state import Phase, Player, State
from engine.text import counted, listed

E = TypeVar("E", bound=ev.Event)
_Teller: TypeAlias = Callable[[], Iterator[Sentence]]

_STEADY = SKILLS[Level.NORMAL]._replace(turns_ahead=2, whim=0)
_LEAST_DOLLARS = 3
_LEAST_INCOME = 2


class Contrast(NamedTuple):
    is_effect: bool
    """It says what came of the difference, rather than how that arose."""
    rank: int
    """The lower, the more it explains."""
    sentence: Sentence


class _Turn:
    """One imagined line, as it went for one seat."""

    def __init__(self, imagined: Imagined, seat: int) -> None:
        self.state, self._events, self.seat = imagined.state, imagined.events, seat
        self.player = self.state.players[seat]

    def own(self, kind: type[E]) -> list[E]:
        events = (event for event in self._events if isinstance(event, kind))
        return [event for event in events if getattr(event, "seat", None) == self.seat]

    def after(self, phase: Phase) -> Player | None:
        ends = (event.position for event in self._events if isinstance(event, ev.PhaseEnded))
        return next((end.players[self.seat] for end in ends if end.phase is phase), None)

    @property
    def wins(self) -> bool:
        return self.state.result is not None and self.state.result.winner == self.seat

    @property
    def finishes(self) -> bool:
        return self.seat in self.state.finishers

    @property
    def cubes(self) -> list[tuple[Colour, Hex]]:
        return [(each.colour, each.route[0]) for each in self.own(ev.Delivered)]

    @property
    def shortfall(self) -> int:
        return sum(each.ledger.shortfall for each in self.own(ev.AccountsSettled))

    @property
    def earned(self) -> int:
        """The income before any is lost at the close."""
        return sum(each.ledger.collected for each in self.own(ev.AccountsSettled))

    @property
    def spots(self) -> tuple[Spot, ...]:
        climbers = map(self.player.climber, Side)
        return tuple((climber.at, climber.summited) for climber in climbers if climber.at)

    @property
    def next_spots(self) -> tuple[Spot, ...]:
        """Where a sound plan for the next turn leads."""
        return Planner(self.state, self.seat, _STEADY, seed=0).plan().turn_end.spots


def contrasts(state: State, made: Imagined, better: Imagined) -> Iterator[Contrast]:
    comparison = _Comparison(state, made, better)
    for is_effect, tellers in zip((False, True), comparison.causes_and_effects(), strict=True):
        for rank, tell in enumerate(tellers):
            yield from (Contrast(is_effect, rank, sentence) for sentence in tell())


def run_together(sentences: tuple[Sentence, ...]) -> tuple[Sentence, ...]:
    """Two that begin alike make one."""
    match sentences:
        case (int(who), str(first)), (int(same), str(second)) if who == same:
            for opening in (" could then ", " would then be "):
                if first.startswith(opening) and second.startswith(opening):
                    return (
                        (who, f"{first.removesuffix('.')}, and {second.removeprefix(opening)}"),
                    )
    return sentences


class _Comparison:
    def __init__(self, state: State, made: Imagined, better: Imagined) -> None:
        self.start, self.seat, self.name = state, state.seat, state.board.name_of
        self.made, self.better = _Turn(made, self.seat), _Turn(better, self.seat)
        self.rivals = [
            (seat, _Turn(made, seat), _Turn(better, seat))
            for seat in state.order
            if seat != self.seat
        ]

    def causes_and_effects(self) -> tuple[list[_Teller], list[_Teller]]:
        made, better = self.made, self.better
        if made.player.out or better.player.out:
            return [], [self._going_out]
        # With more money, a player can always do the same, so any other loss is the line's fault.
        has_borrowed_more = made.player.shares > better.player.shares
        if has_borrowed_more and (made.spots, made.earned) != (better.spots, better.earned):
            return [], []
        causes: list[_Teller] = [self._want_of_cash, self._lost_cube, self._lost_action]
        if made.state.result or better.state.result:
            return causes, [self._ending]
        return causes, [self._shortfall, self._climb, self._rivals_climb, self._next, self._means]

    def _going_out(self) -> Iterator[Sentence]:
        if not self.better.player.out:
            short = f"${self.made.shortfall} short of expenses"
            yield self.seat, f" would then be {short}, and go out of the game."

    def _ending(self) -> Iterator[Sentence]:
        made, better, seat = self.made, self.better, self.seat
        points, fewer = score(better.player).total, score(made.player).total
        if better.wins and not made.wins:
            if not better.finishes:
                yield seat, " would have been the last player left."
            elif not made.finishes:
                yield seat, " would have finished that turn, and won."
            elif points > fewer:
                yield seat, f" would have won, with a score of {points} instead of {fewer}."
            else:
                yield seat, " would have won the finish."
        for rival, then, otherwise in self.rivals:
            if then.wins and not otherwise.finishes and not better.wins:
                yield rival, " could then finish and win."
            elif then.wins and made.finishes and better.wins and points <= fewer:
                yield rival, f" could then win, with a score of {score(then.player).total}."

    def _lost_cube(self) -> Iterator[Sentence]:
        for cube in set(self.better.cubes) - set(self.made.cubes):
            colour, city = cube
            for rival, then, otherwise in self.rivals:
                is_gone = colour not in self.made.state.cubes[city]
                if is_gone and then.cubes.count(cube) > otherwise.cubes.count(cube):
                    yield rival, f" could then take the {colour} cube at {self.name(city)} first."

    def _want_of_cash(self) -> Iterator[Sentence]:
        """Only where the decision is what cost the money."""
        made, better = self.made, self.better
        if not (builder := made.after(Phase.BUILD)):
            return
        poorer, richer = made.after(Phase.ACTIONS), better.after(Phase.ACTIONS)
        has_less = not (poorer and richer) or poorer.cash < richer.cash
        for claim in better.own(ev.RouteClaimed):
            if has_less and claim.side not in builder.claims and builder.cash < claim.cost:
                short = f"${claim.cost - builder.cash} short of the {claim.side.title()} claim"
                yield self.seat, f" would then be {short}."
                return
        price, delivered = fee(builder), len(made.cubes)
        is_to_blame = has_less or fee(better.player) < price
        if is_to_blame and delivered < len(better.cubes) and builder.cash < price * (delivered + 1):
            delivery = "a second delivery" if delivered else "a delivery"
            yield self.seat, f" would then lack the ${price} fee for {delivery}."

    def _lost_action(self) -> Iterator[Sentence]:
        """By dropping out, or by leaving it to a rival who gets further with it."""
        has_dropped = self.start.phase is Phase.AUCTION and not self.made.own(ev.BidMade)
        for wanted in self.better.own(ev.SpecialChosen):
            for rival, then, otherwise in self.rivals:
                if wanted.special not in (each.special for each in then.own(ev.SpecialChosen)):
                    continue
                if has_dropped:
                    yield rival, f" could then take {wanted.special.label} first."
                elif _further(self.start.board, then.spots, otherwise.spots):
                    yield rival, f" could then take {wanted.special.label}."

    def _shortfall(self) -> Iterator[Sentence]:
        if self.made.shortfall and self.made.player.income < self.better.player.income:
            short = f"${self.made.shortfall} short of expenses"
            yield self.seat, f" would then be {short}, losing income."

    def _climb(self) -> Iterator[Sentence]:
        if further := _further(self.start.board, self.better.spots, self.made.spots):
            yield self.seat, f" would have got {further} that turn."

    def _rivals_climb(self) -> Iterator[Sentence]:
        for rival, then, otherwise in self.rivals:
            if then.player.out:
                continue
            if otherwise.player.out:
                yield rival, " would have gone out of the game."
            elif further := _further(self.start.board, then.spots, otherwise.spots):
                yield rival, f" could then get {further}."

    def _means(self) -> Iterator[Sentence]:
        """Income that was bought with as many shares is no gain."""
        made, better = self.made.player, self.better.player
        income, shares = better.income - made.income, made.shares - better.shares
        if (income or shares) and income + shares <= 0:
            return
        gains = [
            *[f"{income} more income"] * (income > 0),
            *[counted(shares, "share") + " fewer"] * (shares > 0),
            *[f"engine {better.engine}"] * (better.engine > made.engine),
            *["an oxygen disc in hand"] * (better.oxygen > made.oxygen),
        ]
        if (dollars := better.cash - made.cash) >= _LEAST_DOLLARS and shares >= 0:
            gains.append(f"${dollars} more")
        is_same_climb = self.made.spots == self.better.spots
        if gains and (is_same_climb or income + shares >= _LEAST_INCOME):
            same = ", for the same climb" * is_same_climb
            yield self.seat, f" would have ended the turn with {listed(gains)}{same}."

    def _next(self) -> Iterator[Sentence]:
        if further := _further(self.start.board, self.better.next_spots, self.made.next_spots):
            yield "A turn later, ", self.seat, f" could have got {further}."


def _further(board: Board, ahead: Sequence[Spot], behind: Sequence[Spot]) -> str | None:
    """Where one pair of climbers gets to and another does not, if it is clearly further on."""

    def stage(spot: Spot) -> int:
        city, has_summited = spot
        return has_summited + (has_summited and city in board.base_camps)

    def progress(spot: Spot) -> tuple[int, int]:
        feet = board.city_at[spot[0]].feet
        return stage(spot), (feet, -feet, 0)[stage(spot)]

    pairs = list(zip(ahead, behind, strict=False))  # A player who is out has no climbers.
    if any(stage(one) < stage(other) for one, other in pairs):
        return None
    for one, other in pairs:
        if stage(one) > stage(other):
            return "a climber home" if one[0] in board.base_camps else "a climber to the Summit"
    if any(progress(one) < progress(other) for one, other in pairs):
        return None
    for one, other in pairs:
        if progress(one) > progress(other):
            way = "down" if stage(one) else "up"
            return f"{way} to {board.name_of(one[0])} instead of {board.name_of(other[0])}"
    return None
