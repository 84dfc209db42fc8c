"""The top of the mountain: the Death Zone, oxygen, the Steps and the Summits."""

import pytest

from engine import Colour, Phase, Side
from engine.base.refusals import Rule
from engine.events import Delivered, Plodded, Summited
from engine.state import Climber
from tests.engine.builder import (
    ANN,
    BOB,
    CHOMOLUNGMA,
    CORNICE,
    GENEVA_SPUR,
    HILLARY_STEP,
    ICEFALL,
    KHUMBU,
    MUSHROOM_ROCK,
    NEPAL_ASCENT,
    SAGARMATHA,
    SOUTH_COL,
    TIBET_ASCENT,
    Game,
)

UNCLAIMED = "You can use a Summit route only after claiming it yourself."


def climbing(city, cubes="", *, summited=False, claims=tuple(Side), **ann):
    game = Game(Phase.MOVE).track(NEPAL_ASCENT, TIBET_ASCENT).cubes(city, cubes)
    return game.climber(ANN, city, summited=summited).given(ANN, claims=claims, **ann)


def breathless(needed, engine, oxygen):
    return (
        f"That takes engine {needed}, as Death Zone links count double. "
        f"You have engine {engine} and {oxygen} oxygen."
    )


@pytest.mark.parametrize(
    ("start", "cube", "end"),
    [
        pytest.param(SOUTH_COL, "black", CORNICE, id="entering"),
        pytest.param(HILLARY_STEP, "black", CORNICE, id="inside"),
        pytest.param(CORNICE, "yellow", SOUTH_COL, id="leaving"),
    ],
)
def test_a_link_touching_the_death_zone_takes_two_levels_and_pays_one(start, cube, end):
    game = climbing(start, cube)
    game.refuses(f"deliver {cube} {end}", Rule.DEATH_ZONE, breathless(2, engine=1, oxygen=0))
    assert game.given(ANN, engine=2).play(f"deliver {cube} {end}")[ANN].income == 1


def test_only_the_death_zone_links_of_a_route_count_double():
    game = climbing(GENEVA_SPUR, "black", oxygen=1)
    game.refuses("deliver black Cornice", Rule.DEATH_ZONE, breathless(3, engine=1, oxygen=1))


@pytest.mark.parametrize(("engine", "spent"), [(1, 2), (2, 1), (3, 0), (4, 0)])
def test_exactly_the_oxygen_needed_is_spent(engine, spent):
    game = climbing(GENEVA_SPUR, "black", engine=engine, oxygen=3).play("deliver black Cornice")
    assert (game.events[0].oxygen, game[ANN].oxygen, game[ANN].engine) == (spent, 3 - spent, engine)


def test_oxygen_lasts_for_one_move_and_works_at_any_height():
    game = climbing(KHUMBU, "blue", oxygen=1).cubes("F9", "yellow")
    game.play("deliver blue Western Cwm", "pass", "pass")
    words = "That takes engine 2. You have engine 1 and 0 oxygen."
    game.refuses("deliver yellow South Col", Rule.MOVING, words)


def test_oxygen_may_carry_a_move_past_six():
    game = climbing(KHUMBU, "black", engine=6, oxygen=4).city(CORNICE, colours=())
    game.play("deliver black Sagarmatha")
    assert (game[ANN].income, game[ANN].oxygen) == (7, 0)


def test_a_slow_plod_in_the_death_zone_takes_two_levels():
    climbing(CORNICE).refuses("plod South Col", Rule.DEATH_ZONE, breathless(2, engine=1, oxygen=0))


def test_oxygen_powers_a_slow_plod():
    game = climbing(CORNICE, oxygen=1).play("plod South Col")
    assert game.events == [Plodded(ANN, Side.NEPAL, (CORNICE, SOUTH_COL), 1)]
    assert game[ANN].oxygen == 0


def test_a_step_accepts_no_cubes():
    game = climbing(CORNICE, "red", engine=2)
    game.refuses("deliver red Hillary Step", Rule.MOVING, "Hillary Step accepts no cubes, not red.")


def test_a_step_counts_as_a_city_and_the_summit_route_as_one_link():
    game = climbing(CORNICE, "red", engine=3)
    game.refuses("deliver red Sagarmatha", Rule.DEATH_ZONE, breathless(4, engine=3, oxygen=0))
    assert game.given(ANN, engine=4).play("deliver red Sagarmatha")[ANN].income == 2


def test_a_slow_plod_may_stop_on_a_step():
    game = climbing(SAGARMATHA, summited=True, engine=2).play("plod Hillary Step")
    assert game[ANN].climber(Side.NEPAL) == Climber(Side.NEPAL, HILLARY_STEP, summited=True)


def test_delivering_to_a_summit_marks_that_climber_only():
    game = climbing(CORNICE, "red", engine=4).play("deliver red Sagarmatha")
    assert game.events == [
        Delivered(ANN, Side.NEPAL, Colour.RED, (CORNICE, HILLARY_STEP, SAGARMATHA), 2, 0),
        Summited(ANN, Side.NEPAL),
    ]
    assert [climber.summited for climber in game[ANN].climbers] == [True, False]


@pytest.mark.parametrize("colour", ["blue", "purple", "black"])
def test_a_summit_accepts_each_of_its_three_colours(colour):
    game = climbing(MUSHROOM_ROCK, colour, engine=4).play(f"deliver {colour} Chomolungma")
    assert game[ANN].climber(Side.TIBET) == Climber(Side.TIBET, CHOMOLUNGMA, summited=True)


def test_a_summit_accepts_no_other_colour():
    words = "Sagarmatha accepts red, yellow and black, not blue."
    climbing(CORNICE, "blue", engine=4).refuses("deliver blue Sagarmatha", Rule.MOVING, words)


def test_nobody_plods_to_a_summit():
    words = "A Slow Plod goes down, and Sagarmatha is not below Hillary Step."
    climbing(HILLARY_STEP, engine=2).refuses("plod Sagarmatha", Rule.MOVING, words)


def test_another_players_summit_route_is_closed():
    game = climbing(CORNICE, "red", engine=4, claims=()).given(BOB, claims=(Side.NEPAL,))
    game.refuses("deliver red Cornice Hillary Step Sagarmatha", Rule.SUMMIT, UNCLAIMED)


def test_claiming_one_route_does_not_open_the_other():
    game = climbing(HILLARY_STEP, "red", engine=2, claims=(Side.TIBET,))
    game.refuses("deliver red Sagarmatha", Rule.SUMMIT, UNCLAIMED)


def test_the_two_summits_are_not_linked():
    game = climbing(SAGARMATHA, "blue", summited=True, engine=6)
    words = "Sagarmatha has no link to Chomolungma. It is linked to Hillary Step."
    game.refuses("deliver nepal blue Chomolungma", Rule.MOVING, words)


def test_entering_a_base_camp_before_summiting_achieves_nothing():
    game = climbing(ICEFALL).play("plod Khumbu")
    assert (game[ANN].climber(Side.NEPAL).summited, game.state.finishers) == (False, ())


def test_a_summited_climber_may_leave_base_camp_again():
    game = climbing(KHUMBU, "purple", summited=True).play("deliver purple Icefall")
    assert game[ANN].climber(Side.NEPAL) == Climber(Side.NEPAL, ICEFALL, summited=True)


def test_a_climber_summits_only_once():
    game = climbing(CORNICE, "red", summited=True, engine=4).play("deliver red Sagarmatha")
    assert not game.happened(Summited)
