"""Playtesting: whole games between computer players, and the figures that they add up to."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import fmean, median
from typing import NamedTuple, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from engine.base.hexes import Hex
from engine.board import Board, Side
from engine.chance import SecretChance
from engine.computer import Level, choose, choose_at_random
from engine.computer.traffic import (
    CityFigures,
    LinkFigures,
    Traffic,
    approach_figures,
    city_figures,
    link_figures,
    traffic_of,
)
from engine.events import (
    AuctionSettled,
    Delivered,
    EngineImproved,
    Event,
    Passed,
    PhaseEnded,
    Plodded,
    SpecialChosen,
    Summited,
)
from engine.game import apply, new_game
from engine.state import Ending, Phase, Result, Special, State

Seat: TypeAlias = Level | None
"""None plays at random."""

MOST_GAMES = 100_000

_MOVES = ("deliver", "plod", "engine", "pass")


class RoundTrip(NamedTuple):
    """The moves that took one climber to a Summit, and from there to a Base Camp."""

    side: Side
    up: int
    down: int


class Thinking(NamedTuple):
    """The time, in seconds, that one seat spent in one game."""

    decisions: int = 0
    total: float = 0
    worst: float = 0

    def after(self, seconds: float) -> "Thinking":
        return Thinking(self.decisions + 1, self.total + seconds, max(self.worst, seconds))


class Trial(Struct, frozen=True):
    """A game that is still being played. It can be pickled, to go on in another process."""

    seats: tuple[Seat, ...]
    seed: int
    state: State
    thinking: tuple[Thinking, ...]
    events: tuple[Event, ...] = ()


class Playout(Struct, frozen=True):
    """What one game adds to a report."""

    result: Result
    turns: int
    out: tuple[bool, ...]
    actions: Counter[Special]
    moves: Counter[str]
    trips: tuple[RoundTrip, ...]
    thinking: tuple[Thinking, ...]
    first_builder: int
    traffic: Traffic


class SideFigures(Struct, frozen=True):
    """The mean moves of the climbers who started on a side, summited and came home."""

    climbers: int
    up: float | None
    down: float | None


class Report(Struct, frozen=True):
    """Figures that depend only on the board, the seats and the seed. Tuples are by seat."""

    board: str
    seats: tuple[str, ...]
    seed: int
    games: int
    finished: int
    """Won by a player who brought both climbers home."""
    endings: Mapping[Ending, int]
    turns_median: float
    turns: Mapping[int, int]
    """How many games took each number of turns."""
    wins: tuple[int, ...]
    out: tuple[int, ...]
    actions: Mapping[Special, int]
    moves: Mapping[str, int]
    sides: Mapping[Side, SideFigures]
    first_builder_wins: int
    """Games won by whoever built first in turn 1."""
    first_builder_edge: float
    """Those wins, as a multiple of a fair share of the games."""
    starts: Mapping[Hex, int]
    """How many climbers started at each Base Camp."""
    approaches: Mapping[Hex, Mapping[Hex, int]]
    """For each Step, the games in which a climber going up reached it from each city."""
    links: Mapping[str, LinkFigures]
    """Under names such as "F11-F13". A link that no game used is left out."""
    cities: Mapping[Hex, CityFigures]


class Pace(Struct, frozen=True):
    """How long one seat took over a decision."""

    mean_ms: float
    worst_ms: float


def play_out(
    board: Board, seats: Sequence[Seat], seed: int, clock: Callable[[], float], game: int
) -> Playout:
    """Play one game of a series. The clock only measures the players: it changes no move."""
    played: Trial | Playout = begin_trial(board, seats, seed, game)
    while isinstance(played, Trial):
        played = play_on(played, 1000, clock)
    return played


def begin_trial(board: Board, seats: Sequence[Seat], seed: int, game: int) -> Trial:
    """Set up one game of a series, for `play_on` to play."""
    seed = seed * MOST_GAMES + game
    state = new_game(board, len(seats), _chance(seed))
    return Trial(tuple(seats), seed, state, (Thinking(),) * len(seats))


def play_on(trial: Trial, decisions: int, clock: Callable[[], float]) -> Trial | Playout:
    """Make up to so many decisions. Where a game is broken off changes none of its moves."""
    state, seed, chance = trial.state, trial.seed, _chance(trial.seed)
    thinking, events = list(trial.thinking), list(trial.events)
    for _ in range(decisions):
        level, started = trial.seats[state.seat], clock()
        move = choose(state, level, seed).move if level else choose_at_random(state, seed)
        thinking[state.seat] = thinking[state.seat].after(clock() - started)
        state, happened = apply(state, state.seat, move, chance)
        # The positions would be most of a pickled trial, and no figure needs them.
        events += (event for event in happened if not isinstance(event, PhaseEnded))
        if state.result:
            return _playout(state, state.result, events, thinking)
    return replace(trial, state=state, thinking=tuple(thinking), events=tuple(events))


def play_for(
    trial: Trial, seconds: float, clock: Callable[[], float]
) -> tuple[Trial | Playout, float]:
    """Play for about so long, and say how long it was."""
    played: Trial | Playout = trial
    started = clock()
    while isinstance(played, Trial) and clock() - started < seconds:
        played = play_on(played, 1, clock)
    return played, clock() - started


def _chance(seed: int) -> SecretChance:
    return SecretChance(f"simulation-{seed}")


def _playout(
    state: State, result: Result, events: Sequence[Event], thinking: Sequence[Thinking]
) -> Playout:
    return Playout(
        result=result,
        turns=state.turn,
        out=tuple(player.out for player in state.players),
        actions=Counter(event.special for event in events if isinstance(event, SpecialChosen)),
        moves=Counter(filter(None, map(_kind_of_move, events))),
        trips=round_trips(state.board, events),
        thinking=tuple(thinking),
        first_builder=next(event.order[0] for event in events if isinstance(event, AuctionSettled)),
        traffic=traffic_of(state.board, events),
    )


def round_trips(board: Board, events: Iterable[Event]) -> tuple[RoundTrip, ...]:
    moves: Counter[tuple[int, Side]] = Counter()
    ascents: dict[tuple[int, Side], int] = {}
    trips: dict[tuple[int, Side], RoundTrip] = {}
    for event in events:
        if isinstance(event, Summited):
            ascents.setdefault((event.seat, event.climber), moves[event.seat, event.climber])
        elif isinstance(event, Delivered | Plodded):
            climber = (event.seat, event.climber)
            moves[climber] += 1
            if climber in ascents and event.route[-1] in board.base_camps:
                up = ascents[climber]
                trips.setdefault(climber, RoundTrip(event.climber, up, moves[climber] - up))
    return tuple(trips.values())


def summarise(board: Board, seats: Sequence[Seat], seed: int, games: Sequence[Playout]) -> Report:
    """Add up the games of a series."""
    endings = Counter(game.result.ending for game in games)
    trips = [trip for game in games for trip in game.trips]
    numbers = range(len(seats))
    traffic = [game.traffic for game in games]
    unfinished = [game.traffic for game in games if game.result.ending is not Ending.FINISHED]
    first_builder_wins = sum(game.result.winner == game.first_builder for game in games)
    return Report(
        board=board.name,
        seats=tuple(level or "random" for level in seats),
        seed=seed,
        games=len(games),
        finished=endings[Ending.FINISHED],
        endings={ending: endings[ending] for ending in Ending if ending in endings},
        turns_median=median(game.turns for game in games),
        turns=Counter(sorted(game.turns for game in games)),
        wins=tuple(sum(game.result.winner == seat for game in games) for seat in numbers),
        out=tuple(sum(game.out[seat] for game in games) for seat in numbers),
        actions={special: sum(game.actions[special] for game in games) for special in Special},
        moves={kind: sum(game.moves[kind] for game in games) for kind in _MOVES},
        sides={side: _side_figures([t for t in trips if t.side is side]) for side in Side},
        first_builder_wins=first_builder_wins,
        first_builder_edge=round(first_builder_wins * len(seats) / len(games), 2),
        starts={camp: sum(each.starts[camp] for each in traffic) for camp in board.base_camps},
        approaches=approach_figures(board, traffic),
        links=link_figures(traffic),
        cities=city_figures(board, traffic, unfinished),
    )


def paces(games: Sequence[Playout]) -> list[Pace]:
    """How long each seat took over a decision."""
    return [
        Pace(
            round(1000 * sum(t.total for t in seat) / max(sum(t.decisions for t in seat), 1), 2),
            round(1000 * max(t.worst for t in seat), 2),
        )
        for seat in zip(*(game.thinking for game in games), strict=True)
    ]


def _kind_of_move(event: Event) -> str | None:
    match event:
        case Delivered():
            return "deliver"
        case Plodded():
            return "plod"
        case EngineImproved():
            return "engine"
        case Passed(phase=Phase.MOVE):
            return "pass"
    return None


def _side_figures(trips: Sequence[RoundTrip]) -> SideFigures:
    if not trips:
        return SideFigures(0, None, None)
    up, down = fmean(trip.up for trip in trips), fmean(trip.down for trip in trips)
    return SideFigures(len(trips), round(up, 2), round(down, 2))
