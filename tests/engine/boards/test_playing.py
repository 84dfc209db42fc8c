import re
import time
from io import BytesIO
from pathlib import Path

import pytest
from PIL import Image

from engine import SecretChance, Side, apply, new_game, shipped_board
from engine.boards.reading import read_board
from engine.computer import Level, choose
from engine.computer.simulation import RoundTrip, play_out, round_trips, summarise
from engine.events import Delivered, Plodded, Summited
from engine.notation.words import places
from engine.rules.build import BUILDS_PER_TURN
from engine.state import Ending
from render import SeatColour, SeatLabel, draw_board

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def mont_blanc():
    return read_board((HERE / "mont-blanc.toml").read_bytes(), "mont-blanc")


def test_computers_finish_on_a_board_unlike_ours_and_it_can_be_drawn(mont_blanc):
    chance = SecretChance("alps")
    start = state = new_game(mont_blanc, 3, chance)
    while not state.result:
        state, _ = apply(state, state.due, choose(state).move, chance)
    seats = [SeatLabel(colour.title(), colour) for colour in list(SeatColour)[:3]]
    picture = draw_board(state, seats, caption="The end", since=start)

    assert state.result.ending is Ending.FINISHED
    assert Image.open(BytesIO(picture.data)).width >= 1400
    assert "Traversée du Mont Blanc" in picture.alt


def test_a_numbered_summit_has_a_goods_column_and_a_base_camp_need_not(mont_blanc):
    columns = new_game(mont_blanc, 2, SecretChance("x")).columns
    assert (columns["light6"], columns["dark6"]) == ("E1", "G1")
    assert set(mont_blanc.base_camps).isdisjoint(columns.values())


def test_every_city_can_be_named_in_a_move(mont_blanc):
    for board in (mont_blanc, shipped_board("ridges"), shipped_board("short")):
        names = " ".join(city.name for city in board.cities)
        assert places(names, board) == list(board.city_at)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_short_board_is_short(players):
    board, seats = shipped_board("short"), [Level.NORMAL] * players
    games = [play_out(board, seats, 1, time.process_time, game) for game in range(3)]
    report = summarise(board, seats, 1, games)

    assert report.finished == 3
    assert 4 <= report.turns_median <= 7


def test_computers_finish_on_ridges():
    game = play_out(shipped_board("ridges"), [Level.NORMAL] * 2, 1, time.process_time, 0)
    assert game.result.ending is Ending.FINISHED


def can_cut_off(board, route, tiles, blocked=frozenset()):
    """Whether spoiling so many hexes can part a Step from the Base Camps of its side."""
    ways = dict.fromkeys(board.camps_on(route.side), ())
    for here in (frontier := list(ways)):
        for there in board.exits[here]:
            if there and there not in ways and there not in blocked:
                ways[there] = (*ways[here], there)
                frontier.append(there)
    if route.step not in ways:
        return True
    # Where a hex leads only to cities, any tile on it completes their link.
    spoilable = (
        place
        for place in ways[route.step]
        if place in board.ground and not board.ground.isdisjoint(board.exits[place])
    )
    return tiles > 0 and any(can_cut_off(board, route, tiles - 1, blocked | {p}) for p in spoilable)


@pytest.mark.parametrize("side", Side)
def test_one_turn_of_building_cannot_wall_off_a_step_on_ridges(side):
    board = shipped_board("ridges")
    assert not can_cut_off(board, board.route(side), BUILDS_PER_TURN)
    assert can_cut_off(shipped_board(), shipped_board().route(side), BUILDS_PER_TURN)


def test_a_round_trip_ends_at_the_first_base_camp_after_the_summit():
    def delivery(seat, *route):
        return Delivered(seat, Side.NEPAL, "red", route, fee=2, oxygen=0)

    events = [
        delivery(0, "B13", "F13"),
        delivery(1, "B13", "G1"),
        Summited(1, Side.NEPAL),
        delivery(0, "F13", "G1"),
        Summited(0, Side.NEPAL),
        Plodded(0, Side.NEPAL, ("G1", "E2"), oxygen=0),
        Plodded(0, Side.NEPAL, ("E2", "D3"), oxygen=0),
        delivery(0, "D3", "F13"),
        delivery(0, "F13", "B13"),
    ]
    assert round_trips(shipped_board(), events) == (RoundTrip(Side.NEPAL, up=2, down=3),)


def test_the_example_in_the_docs_is_a_board():
    page = (HERE.parents[2] / "docs" / "boards.md").read_text(encoding="utf-8")
    example = re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1]
    assert read_board(example.encode(), "x").name == "Two Peaks"
