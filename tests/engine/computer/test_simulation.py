import pickle
from collections import Counter

from msgspec.structs import replace

from engine import Side, shipped_board
from engine.base.finance import Ledger
from engine.computer import Level
from engine.computer.simulation import Playout, Trial, begin_trial, play_on, play_out, summarise
from engine.computer.traffic import CityFigures, LinkFigures, traffic_of
from engine.events import (
    AccountsSettled,
    ClimberPlaced,
    Delivered,
    Plodded,
    RouteClaimed,
    Summited,
    TrackBuilt,
    TurnBegan,
)
from engine.state import Ending, Phase, Result

BOARD = shipped_board()
KHUMBU, GORAK_SHEP, ICEFALL, CORNICE, HILLARY, SUMMIT = "F13", "B13", "F11", "D3", "E2", "G1"
RONGBUK, MUSHROOM, THIRD_STEP = "J13", "L3", "J2"


def stopped_clock():
    return 0


def delivery(seat, *route):
    return Delivered(seat, Side.NEPAL, "red", route, fee=2, oxygen=0)


def built(*link):
    return TrackBuilt(0, (), (link,), cost=2)


def close(*seats):
    return [AccountsSettled(seat, Ledger(10, 0, 2, 1)) for seat in seats]


SCRIPT = [
    ClimberPlaced(0, KHUMBU),
    ClimberPlaced(1, KHUMBU),
    ClimberPlaced(0, RONGBUK),
    built(ICEFALL, KHUMBU),
    delivery(1, KHUMBU, ICEFALL),
    *close(0, 1),
    TurnBegan(2, (0, 1)),
    built(ICEFALL, KHUMBU),
    built(CORNICE, ICEFALL),
    RouteClaimed(0, Side.NEPAL, cost=5),
    delivery(0, KHUMBU, ICEFALL, CORNICE, HILLARY, SUMMIT),
    Summited(0, Side.NEPAL),
    *close(0, 1),
    TurnBegan(3, (0,)),
    Plodded(0, Side.NEPAL, (SUMMIT, HILLARY), oxygen=0),
    delivery(0, HILLARY, MUSHROOM, THIRD_STEP, KHUMBU),
    *close(0),
    TurnBegan(4, (0,)),
    *close(0),
]


def test_a_link_dates_from_the_turn_in_which_it_was_first_built():
    dates = traffic_of(BOARD, SCRIPT).built
    assert dates == {(ICEFALL, KHUMBU): 1, (CORNICE, ICEFALL): 2, (HILLARY, SUMMIT): 2}


def test_a_step_is_approached_only_by_a_climber_on_the_way_up():
    assert traffic_of(BOARD, SCRIPT).approaches == {(CORNICE, HILLARY)}


def test_a_climber_stalls_until_it_is_home_or_its_player_is_out():
    assert traffic_of(BOARD, SCRIPT).stalls == {KHUMBU: 1, ICEFALL: 1, RONGBUK: 4}


def test_a_report_counts_games_for_links_and_visits_and_climbers_for_the_rest():
    finished = Playout(
        result=Result(Ending.FINISHED, winner=0),
        turns=4,
        out=(False, True),
        actions=Counter(),
        moves=Counter(),
        trips=(),
        thinking=(),
        first_builder=0,
        traffic=traffic_of(BOARD, SCRIPT),
    )
    unfinished = replace(finished, result=Result(Ending.LAST_PLAYER, winner=0), first_builder=1)
    report = summarise(BOARD, [None, None], 1, [finished, finished, unfinished])

    assert (report.first_builder_wins, report.first_builder_edge) == (2, 1.33)
    assert (report.starts[KHUMBU], report.starts[GORAK_SHEP]) == (6, 0)
    assert report.approaches == {HILLARY: {CORNICE: 3}, THIRD_STEP: {}}
    assert report.links["F11-F13"] == LinkFigures(built=3, first_turn=3, travelled=3)
    assert report.links["D3-F11"] == LinkFigures(built=3, first_turn=0, travelled=3)
    assert report.cities[ICEFALL] == CityFigures(visited=3, stalls=3, stranded=1)
    assert report.cities[KHUMBU] == CityFigures(visited=3, stalls=3, stranded=0)
    assert report.cities[RONGBUK] == CityFigures(visited=3, stalls=12, stranded=1)
    assert report.cities[GORAK_SHEP] == CityFigures(visited=0, stalls=0, stranded=0)


def test_a_game_played_in_pieces_is_the_same_game():
    board, seats = shipped_board("short"), [Level.EASY, Level.NORMAL]
    played, builders = begin_trial(board, seats, 3, 7), []
    while isinstance(played, Trial):
        if played.state.phase is Phase.BUILD:
            builders.append(played.state.seat)
        played = play_on(pickle.loads(pickle.dumps(played)), 1, stopped_clock)

    assert played == play_out(board, seats, 3, stopped_clock, 7)
    assert played.first_builder == builders[0]
