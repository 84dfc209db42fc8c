"""Thick lines: no way of naming, finding or laying track gets it across one."""

from itertools import pairwise
from random import Random

import pytest

from engine import IllegalAction, Phase, Side, apply, legal_moves, shipped_board
from engine.actions import Build, Correct, Lay, SetTile
from engine.analysis.links import Draft, Gaps, cheapest_ways
from engine.analysis.offers import offers
from engine.analysis.prospects import Survey
from engine.analysis.soundness import first_flaw
from engine.base.hexes import EDGES
from engine.base.refusals import Rule
from engine.base.track import SHAPES, link_between
from engine.computer import Level, choose
from engine.computer.legs import buildable_links
from engine.notation.corrections import read_correction
from engine.notation.planned_builds import read_builds
from engine.notation.plans import region
from engine.notation.reading import read_move
from engine.notation.suggestions import likely_moves
from engine.rules.build import allows
from tests.engine.builder import ANN, ICEFALL, KHUMBU, Game
from tests.engine.playouts import any_move, chance_for, opening, with_walls

FROM_KHUMBU = (
    "Track cannot cross the thick line between Khumbu and F12. "
    "From Khumbu, track can go to G13 or E13."
)


def building(*walls):
    return Game(Phase.BUILD).walls(*walls or ["Khumbu F12"])


def test_track_cannot_leave_a_city_across_a_wall():
    building().refuses("build Khumbu F12 Icefall", Rule.BUILDING, FROM_KHUMBU)


@pytest.mark.parametrize("move", ["build Khumbu G13 G12", Lay("G13", ((0, 4),))])
def test_track_cannot_even_point_at_a_wall(move):
    building("G12 G13").refuses(
        move,
        Rule.BUILDING,
        "Track cannot cross the thick line between G13 and G12. "
        "From G13, track can go to Khumbu or F12.",
    )


@pytest.mark.parametrize(
    ("typed", "path"),
    [
        ("Khumbu Icefall", "F13 G13 G12 F11"),
        ("Khumbu to Icefall via E12", "F13 E13 E12 F11"),
    ],
)
def test_a_link_that_is_not_spelled_out_goes_round(typed, path):
    state = building("Khumbu F12", "E13 F12", "G13 F12").state

    assert read_move(typed, state) == Build((tuple(path.split()),))


def test_track_that_went_round_a_wall_is_carried_on_by_its_last_hex():
    state = building().track("Khumbu G13 F12").state

    assert read_move("Khumbu F12 Icefall", state) == Build(((KHUMBU, "G13", "F12", ICEFALL),))


def test_a_path_across_a_wall_is_answered_with_one_that_goes_round():
    first, *_ = likely_moves("Khumbu F12 Icefall", building().state)

    assert first.paths[0][::3] == (KHUMBU, ICEFALL)


@pytest.mark.parametrize("typed", ["Khumbu F12 Icefall", "Khumbu to Icefall via F12"])
def test_a_build_across_a_wall_cannot_be_planned(typed):
    with pytest.raises(IllegalAction) as refusal:
        read_builds(typed, building().state, ANN)

    assert str(refusal.value) == FROM_KHUMBU


def test_a_city_that_is_walled_in_is_out_of_every_reach():
    around = shipped_board().grid.neighbours[ICEFALL]
    state = building(*(f"Icefall {place}" for place in around)).state

    assert ICEFALL not in region(state.board, Side.NEPAL)
    assert ICEFALL not in Gaps(state.board, {}).tiles_from(KHUMBU)
    assert not Survey(state).walk(KHUMBU, ICEFALL.__eq__)


def test_steering_stops_at_a_wall():
    draft = Draft(building().state).begun_at(KHUMBU)

    assert [draft.headed(edge).cursor for edge in EDGES if draft.may_head(edge)] == ["G13", "E13"]


def test_a_correction_neither_lays_nor_proposes_track_across_a_wall():
    game = building()

    with pytest.raises(IllegalAction, match="thick line between F12 and Khumbu"):
        apply(game.state, None, Correct(SetTile("F12", ((0, 3),))), game.chance)
    with pytest.raises(IllegalAction, match=r"Choose from Icefall, G12, G13, E13 and E12\."):
        read_correction("tile F12 Icefall to A6", game.state, [["Ann"], ["Bob"], ["Cat"]])


@pytest.mark.parametrize("track", ["Khumbu F12 Icefall", "Khumbu G13 F12 Icefall"])
def test_a_position_with_track_across_a_wall_is_unsound(track):
    game = Game(Phase.BUILD).track(track)

    assert first_flaw(game.state) is None
    assert first_flaw(game.walls("F12 Icefall").state) == "the tiles"


def crossings(board, paths):
    return {link_between(*step) for path in paths for step in pairwise(path)} & set(board.walls)


def track_on(state):
    around = state.board.grid.neighbours
    tracks = ((place, track) for place, tile in state.tiles.items() for track in tile)
    return [(around[place][one], place, around[place][other]) for place, (one, other) in tracks]


def check_what_is_found(state):
    board = state.board
    every_lay = (Lay(place, tile) for place in board.ground for tile in SHAPES)
    lays = {move for move in legal_moves(state) if isinstance(move, Lay)}
    assert lays == {lay for lay in every_lay if allows(state, lay)}
    offered = [move for move in offers(state).moves if isinstance(move, Build)]
    assert all(allows(state, build) for build in offered)
    survey = Survey(state)
    ways = [
        *cheapest_ways(state),
        *buildable_links(state).missing.values(),
        *(way for city in board.city_at for way in survey.links_from(city).values()),
    ]
    assert not crossings(board, [way.path for way in ways])


@pytest.mark.parametrize(
    "level", [None, *(pytest.param(level, marks=pytest.mark.long) for level in Level)]
)
def test_nobody_crosses_a_wall_on_a_board_that_is_full_of_them(level):
    board = with_walls(shipped_board("short"), 25, seed=1)
    state, random, checked = opening(2, 1, board), Random(1), 0
    for seat in state.order:
        state = state.with_player(seat, cash=60)

    while not state.result and state.turn <= 3:
        if state.phase is Phase.BUILD and not state.built:
            check_what_is_found(state)
            checked += 1
        move = choose(state, level).move if level else any_move(state, random)
        state, _ = apply(state, state.due, move, chance_for(1))
        assert not crossings(board, track_on(state))

    assert checked > 2
    assert state.tiles
