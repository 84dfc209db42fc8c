"""The rest of a turn, real or imagined, as it went for each player."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple, TypeVar

from engine import events as ev
from engine.actions import Action, Move
from engine.base.hexes import Hex
from engine.base.network import Link, link_between
from engine.base.routes import Route
from engine.board import Board, Side
from engine.chance import SecretChance
from engine.computer.distances import Cube, Spot
from engine.computer.levels import SKILLS, Level
from engine.computer.line import Plan
from engine.computer.planner import Planner
from engine.game import apply
from engine.state import Phase, Player, Position, Special, State

E = TypeVar("E", bound=ev.Event)

_STEADY = SKILLS[Level.NORMAL]._replace(turns_ahead=2, whim=0)


class Played(NamedTuple):
    """Real play, to the start of the next turn or the end of the game."""

    positions: Sequence[State]
    actions: Sequence[Action]
    """Those between the positions."""

    def outcome(self) -> ev.Outcome:
        """The moves and accounts among its events are real, but any dice and draws are not."""
        steps = zip(self.positions, self.actions, strict=False)
        events = (
            event
            for state, action in steps
            if isinstance(action, Move)
            for event in apply(state, state.seat, action, SecretChance("replayed"))[1]
        )
        return self.positions[-1], list(events)


class Turn:
    """One line of play, as it went for one seat."""

    def __init__(self, outcome: ev.Outcome, seat: int) -> None:
        (self.state, self._events), self.seat = outcome, seat
        self.player = self.state.players[seat]

    def own(self, kind: type[E]) -> list[E]:
        events = (event for event in self._events if isinstance(event, kind))
        return [event for event in events if getattr(event, "seat", None) == self.seat]

    def end_of(self, phase: Phase) -> Position | None:
        ends = (event.position for event in self._events if isinstance(event, ev.PhaseEnded))
        return next((end for end in ends if end.phase is phase), None)

    def after(self, phase: Phase) -> Player | None:
        return end.players[self.seat] if (end := self.end_of(phase)) else None

    @property
    def wins(self) -> bool:
        return self.state.result is not None and self.state.result.winner == self.seat

    @property
    def finishes(self) -> bool:
        return self.seat in self.state.finishers

    @property
    def special(self) -> Special | None:
        return next((each.special for each in self.own(ev.SpecialChosen)), None)

    @property
    def cubes(self) -> list[Cube]:
        return [(each.route[0], each.colour) for each in self.own(ev.Delivered)]

    @property
    def placed(self) -> list[Cube]:
        return [(each.city, each.colour) for each in self.own(ev.CubePlaced)]

    @property
    def built(self) -> list[Link]:
        return [link for each in self.own(ev.TrackBuilt) for link in each.links]

    @property
    def routes(self) -> list[Route]:
        climbs: list[ev.Delivered | ev.Plodded] = [*self.own(ev.Delivered), *self.own(ev.Plodded)]
        return [climb.route for climb in climbs]

    @property
    def travelled(self) -> list[Link]:
        return [link_between(*step) for route in self.routes for step in pairwise(route)]

    @property
    def shortfall(self) -> int:
        return sum(each.ledger.shortfall for each in self.own(ev.AccountsSettled))

    @property
    def earned(self) -> int:
        """The income before any is lost at the close."""
        return sum(each.ledger.collected for each in self.own(ev.AccountsSettled))

    @property
    def spots(self) -> tuple[Spot, ...]:
        return spots_of(self.player)

    @property
    def next_spots(self) -> tuple[Spot, ...]:
        return sound_plan(self.state, self.seat).turn_end.spots


class Comparison:
    """The turn after the move made, and the turn after a better one."""

    def __init__(self, start: State, made: ev.Outcome, better: ev.Outcome) -> None:
        self.start, self.seat, self.board = start, start.seat, start.board
        self.made, self.better = Turn(made, self.seat), Turn(better, self.seat)
        self.rivals = [
            (seat, Turn(made, seat), Turn(better, seat))
            for seat in start.order
            if seat != self.seat
        ]

    def helped_rivals(self) -> Iterator[tuple[int, Turn, Turn]]:
        """Those who get further after the move made."""
        for rival, then, otherwise in self.rivals:
            if further(self.board, then.spots, otherwise.spots):
                yield rival, then, otherwise


def sound_plan(state: State, seat: int) -> Plan:
    return Planner(state, seat, _STEADY, seed=0).plan()


def spots_of(player: Player) -> tuple[Spot, ...]:
    """None before the climbers are placed, or once the player is out."""
    climbers = sorted(player.climbers, key=lambda climber: list(Side).index(climber.side))
    return tuple((climber.at, climber.summited) for climber in climbers if climber.at)


def further(board: Board, ahead: Sequence[Spot], behind: Sequence[Spot]) -> str | None:
    """Where one pair of climbers gets to and another does not, if it is clearly further on."""
    pairs = _progress_of(board, ahead, behind)
    if any(one.stage < other.stage for one, other in pairs):
        return None
    if milestone := _milestone(pairs):
        return milestone
    if any(one < other for one, other in pairs):
        return None
    gains = (
        f"{one.way} to {one.city} instead of {other.city}" for one, other in pairs if one > other
    )
    return next(gains, None)


def advance(board: Board, after: Sequence[Spot], before: Sequence[Spot]) -> str | None:
    """The most that either climber achieved."""
    pairs = _progress_of(board, after, before)
    gains = [f"{now.way} to {now.city}" for now, then in pairs if now > then]
    return _milestone(pairs) or " and ".join(gains) or None


@dataclass(frozen=True, order=True)
class _Progress:
    stage: int
    """On the way up, on the way down, or home."""
    height: int
    city: str = field(compare=False)

    @property
    def way(self) -> str:
        return "down" if self.stage else "up"


def _progress_of(
    board: Board, ones: Sequence[Spot], others: Sequence[Spot]
) -> list[tuple[_Progress, _Progress]]:
    def progress(city: Hex, has_summited: bool) -> _Progress:
        stage = has_summited + (has_summited and city in board.base_camps)
        feet = board.city_at[city].feet
        return _Progress(stage, (feet, -feet, 0)[stage], board.name_of(city))

    pairs = zip(ones, others, strict=False)  # A player who is out has no climbers.
    return [(progress(*one), progress(*other)) for one, other in pairs]


def _milestone(pairs: Sequence[tuple[_Progress, _Progress]]) -> str | None:
    stages = [one.stage for one, other in pairs if one.stage > other.stage]
    if not stages:
        return None
    who = "both climbers" if stages.count(max(stages)) > 1 else "a climber"
    return f"{who} {'to the Summit' if max(stages) == 1 else 'home'}"
