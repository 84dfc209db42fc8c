"""Moving goods. The cities of the Nepal ascent, from the bottom, and what they accept:

Khumbu (red, purple), Icefall (purple), Western Cwm (blue), Geneva Spur (red), South Col (yellow),
then in the Death Zone: Cornice (black), Hillary Step (nothing), Sagarmatha (red, yellow, black).
"""

from itertools import permutations

import pytest

from engine import Colour, Phase, Side, Special, legal_moves
from engine.actions import Deliver, Plod
from engine.base.refusals import Rule
from engine.events import Constraint, Delivered, EngineImproved, Forced, Passed, Plodded
from engine.state import Climb, Climber
from tests.engine.builder import (
    ANN,
    BOB,
    CAT,
    GENEVA_SPUR,
    GORAK_SHEP,
    ICEFALL,
    KHUMBU,
    LHO_LA,
    NEPAL_ASCENT,
    RONGBUK,
    SOUTH_COL,
    TIBET_ASCENT,
    WESTERN_CWM,
    YAK_CAMP,
    Game,
    colours,
)

BETWEEN_THE_CAMPS = "Khumbu E13 D13 C13 Gorak Shep"


def climbing(city, cubes="", **ann):
    game = Game(Phase.MOVE).track(NEPAL_ASCENT)
    return game.climber(ANN, city).cubes(city, cubes).given(ANN, **ann)


def movers(game):
    seats = []
    while game.state.phase is Phase.MOVE:
        seats.append(game.state.due)
        game.play("pass")
    return seats


def with_summit_push(seat):
    game = Game(Phase.BUILD).track(NEPAL_ASCENT).given(seat, special=Special.SUMMIT_PUSH)
    return game.pass_until(Phase.MOVE)


def test_there_are_two_rounds_in_player_order():
    assert movers(Game(Phase.BUILD).pass_until(Phase.MOVE)) == [ANN, BOB, CAT, ANN, BOB, CAT]


def test_summit_push_makes_both_moves_first_and_none_later():
    assert movers(with_summit_push(BOB)) == [BOB, BOB, ANN, CAT, ANN, CAT]


def test_summit_push_moves_may_be_of_any_kind():
    game = with_summit_push(BOB).cubes(KHUMBU, "purple")
    game.play("deliver purple Icefall", "plod Khumbu")
    assert game.state.climbs == (Climb(BOB, (KHUMBU, ICEFALL)), Climb(BOB, (ICEFALL, KHUMBU)))


def test_summit_push_improves_the_engine_only_once():
    game = with_summit_push(BOB).cubes(KHUMBU, "purple").play("engine")
    game.refuses("engine", Rule.MOVING, "You can improve your engine only once a turn.")


def test_a_pass_gives_up_one_move_only():
    game = Game(Phase.MOVE).play("pass")
    assert game.events == [Passed(ANN, Phase.MOVE)]
    assert game.play("pass", "pass", "engine")[ANN].engine == 2


def test_a_player_with_no_move_is_passed():
    game = Game(Phase.MOVE).given(BOB, engine=6).play("pass")
    assert game.events[1:] == [Forced(Constraint.NO_MOVE), Passed(BOB, Phase.MOVE)]


def test_the_climber_travels_with_the_cube_and_the_cube_goes_in_the_bag():
    game = climbing(KHUMBU, "red purple blue purple").bag("").play("deliver purple Icefall")
    assert game.events == [Delivered(ANN, Side.NEPAL, Colour.PURPLE, (KHUMBU, ICEFALL), 2, 0)]
    assert game[ANN].climbers == (Climber(Side.NEPAL, ICEFALL), Climber(Side.TIBET, RONGBUK))
    assert game.state.cubes[KHUMBU] == colours("red blue purple")
    assert (game.state.cubes[ICEFALL], game.in_bag) == ((), "purple")


def test_either_climber_may_deliver():
    game = Game(Phase.MOVE).track(TIBET_ASCENT).cubes(RONGBUK, "purple")
    game.play("deliver purple Yak Camp")
    assert [climber.at for climber in game[ANN].climbers] == [KHUMBU, YAK_CAMP]


def test_each_link_pays_the_mover_one_income_whoever_built_it():
    game = Game(Phase.BUILD).cubes(KHUMBU, "blue").given(ANN, engine=2, income=5)
    game.play("pass", "build Khumbu F12 Icefall F10 Western Cwm").pass_until(Phase.MOVE)
    game.play("deliver blue Western Cwm")
    assert (game[ANN].income, game[BOB].income) == (5 + 2, 2)


def test_a_delivery_may_go_down():
    game = climbing(WESTERN_CWM, "purple").play("deliver purple Icefall")
    assert game[ANN].climber(Side.NEPAL).at == ICEFALL


def test_the_cube_comes_from_the_climbers_own_city():
    game = climbing(KHUMBU).cubes(ICEFALL, "blue")
    words = "Your Nepal climber is at Khumbu, so the route starts there and goes to another city."
    game.refuses(Deliver(Side.NEPAL, Colour.BLUE, (ICEFALL, WESTERN_CWM)), Rule.MOVING, words)


def test_a_cube_is_not_delivered_where_it_lies():
    words = "Your Nepal climber is at Khumbu, so the route starts there and goes to another city."
    climbing(KHUMBU, "red").refuses("deliver red Khumbu", Rule.MOVING, words)


@pytest.mark.parametrize(
    ("cubes", "there"), [("", "none at all"), ("red blue red", "red and blue")]
)
def test_the_cube_must_be_there(cubes, there):
    words = f"Khumbu has no purple cube. It has {there}."
    climbing(KHUMBU, cubes).refuses("deliver purple Icefall", Rule.MOVING, words)


def test_a_delivery_follows_links():
    words = "Icefall has no link to Lho La. It is linked to Khumbu and Western Cwm."
    climbing(ICEFALL, "red").refuses("deliver red Lho La", Rule.MOVING, words)


def test_a_partial_link_carries_nothing():
    game = Game(Phase.MOVE).track("Khumbu E13 E12").cubes(KHUMBU, "purple")
    words = "Khumbu has no link to Icefall. It is linked to nothing yet."
    game.refuses("deliver purple Icefall", Rule.MOVING, words)


def test_a_route_visits_no_city_twice():
    game = climbing(KHUMBU, "red", engine=6)
    words = "A route cannot visit a city twice."
    game.refuses("deliver red Khumbu Icefall Khumbu", Rule.MOVING, words)


def test_a_cube_stops_only_where_its_colour_is_accepted():
    words = "Icefall accepts purple, not blue."
    climbing(KHUMBU, "blue").refuses("deliver blue Icefall", Rule.MOVING, words)


def test_a_cube_stops_at_the_first_city_that_accepts_it():
    game = climbing(GENEVA_SPUR, "purple", engine=3)
    words = "A purple cube must stop at Icefall, the first city that accepts it."
    game.refuses("deliver purple Khumbu", Rule.MOVING, words)


@pytest.mark.parametrize("colour", ["blue", "yellow"])
def test_a_base_camp_accepts_both_its_colours(colour):
    game = climbing(KHUMBU, colour).track(BETWEEN_THE_CAMPS).play(f"deliver {colour} Gorak Shep")
    assert game[ANN].climber(Side.NEPAL).at == GORAK_SHEP


@pytest.mark.parametrize(("colour", "beyond"), [("red", "Geneva Spur"), ("purple", "Icefall")])
def test_a_base_camp_stops_a_cube_of_either_colour_early(colour, beyond):
    game = climbing(GORAK_SHEP, colour, engine=6).track(BETWEEN_THE_CAMPS)
    words = f"A {colour} cube must stop at Khumbu, the first city that accepts it."
    game.refuses(f"deliver {colour} {beyond}", Rule.MOVING, words)


def test_the_starting_city_does_not_stop_its_own_colour():
    assert climbing(KHUMBU, "red", engine=3).play("deliver red Geneva Spur")[ANN].income == 3


def test_the_mover_may_take_the_long_way_round():
    game = climbing(KHUMBU, "purple", engine=2)
    game.track(BETWEEN_THE_CAMPS, "Gorak Shep B12 C12 D12 E12 Icefall")
    assert game.play("deliver purple Khumbu Gorak Shep Icefall")[ANN].income == 2


def test_each_link_takes_an_engine_level():
    game = climbing(KHUMBU, "red", engine=2)
    words = "That takes engine 3. You have engine 2 and 0 oxygen."
    game.refuses("deliver red Geneva Spur", Rule.MOVING, words)


def test_the_fee_is_two_dollars_however_long_the_route():
    game = climbing(KHUMBU, "red", engine=3, cash=2).play("deliver red Geneva Spur")
    assert [player.cash for player in game.state.players] == [0, 10, 10]


def test_the_fee_must_be_in_hand():
    words = "A delivery has a $2 climbing fee, and you have $1."
    climbing(KHUMBU, "purple", cash=1).refuses("deliver purple Icefall", Rule.MOVING, words)


def test_sherpa_waives_both_fees():
    game = climbing(KHUMBU, "purple", cash=0, special=Special.SHERPA).cubes(ICEFALL, "blue")
    game.play("deliver purple Icefall", "pass", "pass", "deliver blue Western Cwm")
    assert (game.events[0].fee, game[ANN].cash, game[ANN].income) == (0, 0, 2)


def test_a_slow_plod_is_a_move_with_no_cube_fee_or_income():
    game = climbing(ICEFALL, "red", cash=0, income=3).play("plod Khumbu")
    assert game.events == [Plodded(ANN, Side.NEPAL, (ICEFALL, KHUMBU), 0)]
    assert game[ANN].climber(Side.NEPAL).at == KHUMBU
    assert (game[ANN].cash, game[ANN].income, game.state.cubes[ICEFALL]) == (0, 3, colours("red"))
    assert game.state.queue.count(ANN) == 1


def test_a_slow_plod_never_goes_up():
    words = "A Slow Plod goes down, and Western Cwm is not below Icefall."
    climbing(ICEFALL).refuses("plod Western Cwm", Rule.MOVING, words)


def test_down_means_fewer_feet_even_along_one_row():
    game = climbing(KHUMBU).track(BETWEEN_THE_CAMPS)
    assert "plod nepal B13" in game.moves
    game.city(GORAK_SHEP, feet=game.state.board.city_at[KHUMBU].feet)
    words = "A Slow Plod goes down, and Gorak Shep is not below Khumbu."
    game.refuses("plod Gorak Shep", Rule.MOVING, words)


def test_a_slow_plod_goes_exactly_one_link():
    words = "Western Cwm has no link to Khumbu. It is linked to Geneva Spur and Icefall."
    climbing(WESTERN_CWM, engine=6).refuses("plod Khumbu", Rule.MOVING, words)


def test_improving_the_engine_uses_a_move():
    game = Game(Phase.MOVE).play("engine")
    assert game.events == [EngineImproved(ANN, 2)]
    assert (game[ANN].engine, game[ANN].cash, game.state.due) == (2, 10, BOB)


def test_the_engine_improves_once_a_turn():
    game = climbing(ICEFALL).play("engine", "pass", "pass")
    game.refuses("engine", Rule.MOVING, "You can improve your engine only once a turn.")


def test_a_new_turn_forgets_the_last_turns_moves():
    game = climbing(ICEFALL).play("engine", "pass", "pass", "plod Khumbu").close_turn()
    assert (game[ANN].improved_engine, game.state.climbs) == (False, ())


def test_the_engine_stops_at_six():
    assert climbing(ICEFALL, engine=5).play("engine")[ANN].engine == 6
    words = "Your engine is already at 6, the highest level."
    climbing(ICEFALL, engine=6).refuses("engine", Rule.MOVING, words)


def test_the_climbs_listed_are_exactly_those_accepted():
    game = climbing(ICEFALL, "red red blue yellow purple", engine=2, oxygen=1)
    game.track(BETWEEN_THE_CAMPS, "Lho La C12 D12 E12 Icefall", "Gorak Shep B12 Lho La")
    cities = [ICEFALL, KHUMBU, GORAK_SHEP, LHO_LA, WESTERN_CWM, GENEVA_SPUR, SOUTH_COL]
    routes = [(ICEFALL, *rest) for links in range(5) for rest in permutations(cities, links)]
    tried = [Deliver(Side.NEPAL, colour, route) for colour in Colour for route in routes]
    tried += [Plod(side, city) for side in Side for city in cities]
    listed = [move for move in legal_moves(game.state) if isinstance(move, Deliver | Plod)]
    assert sorted(listed, key=repr) == sorted(game.accepted(tried), key=repr)
