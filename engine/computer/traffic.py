"""Where the players of a playtest built and climbed, in one game and over many."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from msgspec import Struct

from engine.base.hexes import Hex
from engine.base.track import Link, link_between
from engine.board import Board, Side
from engine.events import (
    AccountsSettled,
    ClimberPlaced,
    Delivered,
    Event,
    Plodded,
    RouteClaimed,
    Summited,
    TrackBuilt,
    TurnBegan,
)


class Traffic(Struct, frozen=True):
    """The use that one game made of the map."""

    starts: Counter[Hex]
    built: Mapping[Link, int]
    """The turn in which each link was first completed. To claim a Summit route is to build it."""
    travelled: frozenset[Link]
    approaches: frozenset[tuple[Hex, Hex]]
    """Each city from which a climber who had not summited went up to a Step, and that Step."""
    stalls: Counter[Hex]
    """The whole turns that climbers with further to go spent in each city without moving."""
    left: Counter[Hex]
    """Where each climber with further to go last stood, even if its player went out."""


class LinkFigures(Struct, frozen=True):
    """The games in which a link was built, was built in turn 1, and carried a climber."""

    built: int
    first_turn: int
    travelled: int


class CityFigures(Struct, frozen=True):
    """How a city was used."""

    visited: int
    """The games in which a climber started in it, stopped in it or passed through."""
    stalls: int
    """The whole turns that climbers with further to go spent in it without moving."""
    stranded: int
    """The climbers with further to go who last stood in it, in games that nobody finished."""


class _Climber(NamedTuple):
    seat: int
    side: Side


def traffic_of(board: Board, events: Iterable[Event]) -> Traffic:
    """Follow the builders and the climbers through a game's events."""
    steps = {route.step for route in board.routes}
    starts: Counter[Hex] = Counter()
    stalls: Counter[Hex] = Counter()
    built: dict[Link, int] = {}
    legs: set[tuple[Hex, Hex]] = set()
    ascents: set[tuple[Hex, Hex]] = set()
    at: dict[_Climber, Hex] = {}
    summited: set[_Climber] = set()
    moved: set[_Climber] = set()
    turn = 1

    def on_their_way() -> dict[_Climber, Hex]:
        return {
            who: city
            for who, city in at.items()
            if who not in summited or city not in board.base_camps
        }

    for event in events:
        match event:
            case TurnBegan():
                turn, moved = event.turn, set()
            case ClimberPlaced(seat, city):
                at[_Climber(seat, board.city_at[city].side)] = city
                starts[city] += 1
            case TrackBuilt():
                built = dict.fromkeys(event.links, turn) | built
            case RouteClaimed():
                built.setdefault(board.route(event.side).link, turn)
            case Delivered() | Plodded():
                climber = _Climber(event.seat, event.climber)
                at[climber] = event.route[-1]
                moved.add(climber)
                legs.update(pairwise(event.route))
                if climber not in summited:
                    ascents.update(leg for leg in pairwise(event.route) if not board.is_down(*leg))
            case Summited(seat, side):
                summited.add(_Climber(seat, side))
            case AccountsSettled(seat):
                waiting = on_their_way().items()
                stalls.update(c for who, c in waiting if who.seat == seat and who not in moved)
    return Traffic(
        starts=starts,
        built=built,
        travelled=frozenset(link_between(*leg) for leg in legs),
        approaches=frozenset(leg for leg in ascents if leg[1] in steps),
        stalls=stalls,
        left=Counter(on_their_way().values()),
    )


def link_figures(games: Sequence[Traffic]) -> dict[str, LinkFigures]:
    """The figures of each link that was used, under a name such as "F11-F13"."""
    built = Counter(link for game in games for link in game.built)
    first = Counter(link for game in games for link, turn in game.built.items() if turn == 1)
    travelled = Counter(link for game in games for link in game.travelled)
    return {
        "-".join(link): LinkFigures(built[link], first[link], travelled[link])
        for link in sorted(built | travelled)
    }


def city_figures(
    board: Board, games: Sequence[Traffic], unfinished: Sequence[Traffic]
) -> dict[Hex, CityFigures]:
    visits = Counter(city for game in games for city in set(game.starts).union(*game.travelled))
    return {
        city: CityFigures(
            visited=visits[city],
            stalls=sum(game.stalls[city] for game in games),
            stranded=sum(game.left[city] for game in unfinished),
        )
        for city in board.city_at
    }


def approach_figures(board: Board, games: Sequence[Traffic]) -> dict[Hex, dict[Hex, int]]:
    """For each Step, the games in which it was reached from each city, commonest first."""
    counts = Counter(leg for game in games for leg in sorted(game.approaches)).most_common()
    steps = (route.step for route in board.routes)
    return {step: {city: n for (city, end), n in counts if end == step} for step in steps}
