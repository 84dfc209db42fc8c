import pytest

from engine import Colour, Phase, Special
from engine.base.refusals import Rule
from engine.events import CubePlaced, CubesDrawn, SpecialChosen
from tests.engine.builder import (
    ANN,
    BOB,
    CAT,
    HILLARY_STEP,
    ICEFALL,
    KHUMBU,
    SAGARMATHA,
    Game,
    colours,
)


def resupplying(bag):
    return Game(Phase.ACTIONS).bag(bag).play("action resupply")


def test_everest_has_five_actions_and_none_of_the_usual_others():
    offered = [move.removeprefix("action ") for move in Game(Phase.ACTIONS).moves]
    assert offered == ["summit-push", "sherpa", "oxygen", "resupply", "turn-order-pass"]


def test_actions_are_chosen_in_the_order_just_auctioned():
    game = Game(Phase.AUCTION).play("drop", "drop", "action sherpa")
    assert game.events == [SpecialChosen(CAT, Special.SHERPA)]
    assert (game[CAT].special, game.state.due) == (Special.SHERPA, BOB)


def test_an_action_is_taken_only_once_a_turn():
    game = Game(Phase.ACTIONS).play("action sherpa", "action oxygen")
    words = "Sherpa is taken. Choose Summit Push, Resupply or Turn Order Pass."
    game.refuses("action sherpa", Rule.ACTIONS, words)


def test_last_turns_actions_are_free_again():
    game = Game(Phase.AUCTION).given(ANN, special=Special.SHERPA)
    game.play("drop", "drop", "action sherpa")
    assert (game[CAT].special, game[ANN].special) == (Special.SHERPA, None)


def test_choosing_an_action_is_compulsory():
    Game(Phase.ACTIONS).refuses("pass", Rule.ACTIONS, "It is time to select an action.")


def test_oxygen_adds_one_disc():
    game = Game(Phase.ACTIONS).given(ANN, oxygen=2).play("action oxygen", "action sherpa")
    assert [player.oxygen for player in game.state.players] == [3, 0, 0]


def test_oxygen_keeps_between_turns_at_no_expense():
    game = Game(Phase.MOVE).given(ANN, oxygen=2).close_turn()
    assert (game[ANN].oxygen, game[ANN].cash) == (2, game[BOB].cash)


def test_resupply_draws_two_cubes_before_the_next_player_chooses():
    game = resupplying("red red red")
    assert game.events == [
        SpecialChosen(ANN, Special.RESUPPLY),
        CubesDrawn(ANN, colours("red red")),
    ]
    assert (game.in_bag, game.state.due) == ("red", ANN)


def test_resupply_places_one_cube_and_returns_the_other():
    game = resupplying("red blue").play("resupply blue Icefall")
    assert game.events == [CubePlaced(ANN, Colour.BLUE, ICEFALL)]
    assert game.state.cubes[ICEFALL] == colours("blue")
    assert (game.in_bag, game.state.drawn, game.state.due) == ("red", (), BOB)


def test_resupply_returns_the_second_of_two_alike():
    game = resupplying("red red")
    assert len(game.moves) == len(game.state.board.cities)
    assert game.play("resupply red Icefall").in_bag == "red"


def test_resupply_draws_the_only_cube_in_the_bag():
    game = resupplying("black")
    assert game.happened(CubesDrawn) == [CubesDrawn(ANN, colours("black"))]
    assert game.play("resupply black Icefall").in_bag == ""


def test_resupply_does_nothing_with_an_empty_bag():
    game = resupplying("")
    assert game.happened(CubesDrawn) == [CubesDrawn(ANN, ())]
    assert (game.state.due, game.chance.draws) == (BOB, [])


@pytest.mark.parametrize("city", [KHUMBU, HILLARY_STEP, SAGARMATHA])
def test_base_camps_steps_and_summits_can_be_resupplied(city):
    assert resupplying("red").play(f"resupply red {city}").state.cubes[city] == colours("red")


@pytest.mark.parametrize("move", ["pass", "action sherpa", "resupply yellow Icefall"])
def test_one_of_the_drawn_cubes_must_be_placed(move):
    game = resupplying("red blue")
    first, second = game.state.drawn
    game.refuses(move, Rule.ACTIONS, f"Place a cube that you drew on a city: {first} or {second}.")


def test_the_cube_goes_on_a_city():
    words = "F12 is not a city. Any city will do."
    resupplying("red").refuses("resupply red F12", Rule.ACTIONS, words)


def test_the_draw_depends_on_the_turn_and_not_on_who_makes_it():
    early = Game(Phase.ACTIONS, turn=4).play("action resupply")
    late = Game(Phase.ACTIONS, turn=4).play("action sherpa", "action resupply")
    assert early.state.drawn == late.state.drawn
    assert [(draw.turn, draw.purpose) for draw in late.chance.draws] == [(4, "resupply")]
