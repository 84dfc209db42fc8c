"""The close of a turn: income, expenses, income reduction and goods growth."""

import pytest

from engine import Colour, Phase, SecretChance
from engine.base.finance import Ledger
from engine.base.goods import Dice
from engine.board import Shade
from engine.events import AccountsSettled, Departure, GoodsGrew, PlayerLeft
from tests.engine.builder import (
    ANN,
    BOB,
    CAT,
    GENEVA_SPUR,
    ICEFALL,
    NEW_CITY_TILES,
    RAPHU_LA,
    WESTERN_CWM,
    Game,
    colours,
)


def closed(**ann):
    return Game(Phase.MOVE).given(ANN, **ann).close_turn()


def growing(light, dark, **columns):
    return Game(Phase.MOVE, players=2).display(**columns).dice(light=light, dark=dark)


def test_income_is_collected_and_each_share_and_engine_level_costs_a_dollar():
    game = closed(cash=4, income=9, shares=5, engine=3)
    assert (game[ANN].cash, game[ANN].income) == (5, 9)
    assert game.happened(AccountsSettled)[0] == AccountsSettled(ANN, Ledger(4, 9, 5, 3))


def test_income_arrives_in_time_to_pay_expenses():
    game = closed(cash=0, income=3)
    assert (game[ANN].cash, game[ANN].income) == (0, 3)


def test_each_missing_dollar_costs_one_income():
    game = closed(cash=1, income=4, shares=7)
    assert (game[ANN].cash, game[ANN].income) == (0, 1)


def test_zero_income_keeps_a_player_in():
    game = closed(cash=1, income=1)
    assert (game[ANN].income, game[ANN].out) == (0, False)


def test_below_zero_income_a_player_is_out_and_their_climbers_leave():
    game = closed(cash=2, income=0)
    assert game.happened(PlayerLeft) == [PlayerLeft(ANN, Departure.BANKRUPT)]
    assert (game[ANN].out, [climber.at for climber in game[ANN].climbers]) == (True, [None, None])
    assert game.state.order == game.state.queue == (BOB, CAT)


def test_everyone_pays_before_anyone_is_reported_out():
    events = closed(cash=0).happened(AccountsSettled, PlayerLeft)
    assert [type(event) for event in events] == [AccountsSettled] * 3 + [PlayerLeft]


@pytest.mark.parametrize(
    ("lowest", "highest", "fall"),
    [(0, 10, 0), (11, 20, 2), (21, 30, 4), (31, 40, 6), (41, 49, 8), (50, 80, 10)],
)
def test_income_reduction(lowest, highest, fall):
    for income in (lowest, highest):
        ann = closed(income=income)[ANN]
        assert (ann.income, ann.cash) == (income - fall, 10 + income - 3)


def test_income_is_reduced_after_the_shortfall_is_taken():
    assert closed(cash=0, income=11, shares=11)[ANN].income == 10


@pytest.mark.parametrize("players", [2, 3, 4])
def test_each_shade_rolls_a_die_for_each_player(players):
    game = Game(Phase.MOVE, players=players, turn=5).close_turn()
    light, dark = (
        tuple(1 + number for number in SecretChance("everest").numbers(5, shade, [6] * players))
        for shade in ("light dice", "dark dice")
    )
    assert game.state.dice == Dice(light, dark)


def test_players_who_are_out_still_count_for_dice():
    dice = closed(cash=0).state.dice
    assert (len(dice.light), len(dice.dark)) == (3, 3)


def test_a_die_moves_the_top_cube_of_its_column_to_its_city():
    game = growing([2, 1], [3, 5], light2="red blue", light3="black", dark3="yellow", dark2="red")
    game.cubes(ICEFALL, "black").close_turn()
    arrivals = ((ICEFALL, Colour.RED), (RAPHU_LA, Colour.YELLOW))
    assert game.happened(GoodsGrew) == [GoodsGrew(Dice((2, 1), (3, 5)), arrivals)]
    assert game.state.cubes[ICEFALL] == colours("black red")
    assert game.state.display["light2"] == colours("blue")


def test_a_double_moves_two_cubes():
    game = growing([2, 2], [6, 6], light2="red blue black").close_turn()
    assert game.state.cubes[ICEFALL] == colours("red blue")


def test_a_die_also_feeds_the_new_city_under_its_column():
    game = growing([4, 4], [6, 6], light4="red", B="black").close_turn()
    assert game.state.cubes[GENEVA_SPUR] == colours("red")
    assert game.state.cubes[WESTERN_CWM] == colours("black")


@pytest.mark.parametrize(
    ("letter", "light", "dark"),
    [
        ("A", 3, 6),
        ("B", 4, 6),
        ("C", 5, 6),
        ("D", 6, 6),
        ("E", 1, 1),
        ("F", 1, 2),
        ("G", 1, 3),
        ("H", 1, 4),
    ],
)
def test_a_new_city_is_fed_wherever_it_lies_and_under_an_empty_column(letter, light, dark):
    game = growing([light, 1], [dark, 6], **dict.fromkeys("ABCDEFGH", "red")).close_turn()
    assert [NEW_CITY_TILES[city] for city, cubes in game.state.cubes.items() if cubes] == [letter]


def test_the_display_is_never_refilled():
    game = growing([2, 2], [2, 2], light2="red").bag("blue").close_turn()
    assert not any(game.state.display.values())
    assert game.in_bag == "blue"


def test_a_city_is_fed_by_the_dice_of_its_own_shade_whatever_its_side():
    game = growing([2, 6], [6, 6], light2="red", dark2="blue")
    game.city("F11", shade=Shade.DARK).city("M11", shade=Shade.LIGHT).close_turn()

    assert (game.state.cubes["F11"], game.state.cubes["M11"]) == ((), colours("red"))
