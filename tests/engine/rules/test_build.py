"""Taking a turn at building: what it costs, what it earns, and the Summit routes."""

import pytest

from engine import Phase, Side
from engine.base.refusals import Rule
from engine.board import Terrain
from engine.events import Constraint, Forced, Passed, RouteClaimed, TrackBuilt
from tests.engine.builder import (
    ANN,
    BOB,
    CAT,
    GORAK_SHEP,
    ICEFALL,
    KHUMBU,
    NEPAL_ASCENT,
    TIBET_ASCENT,
    Game,
)


def below_both_summits(players=3):
    return Game(Phase.BUILD, players=players).track(NEPAL_ASCENT, TIBET_ASCENT)


def test_a_tile_costs_three_dollars_and_a_partial_link_earns_nothing():
    game = Game(Phase.BUILD).play("lay E13 0-2")
    assert game.events == [TrackBuilt(ANN, ("E13",), (), 3)]
    assert (game[ANN].cash, game[ANN].income, game.state.due) == (7, 0, ANN)


@pytest.mark.parametrize(
    ("track", "lay"),
    [
        pytest.param("Khumbu E13 F12", "F12 0-3 1-4", id="complex"),
        pytest.param("Khumbu F12 E12", "F12 1-3", id="redirected"),
        pytest.param(NEPAL_ASCENT.removesuffix("D2 Hillary Step"), "D2 1-3", id="death zone"),
    ],
)
def test_every_kind_of_tile_costs_the_same(track, lay):
    assert Game(Phase.BUILD).track(track).play(f"lay {lay}")[ANN].cash == 7


def test_a_builder_needs_the_cash_and_may_spend_it_all():
    game = Game(Phase.BUILD).given(ANN, cash=6)
    words = "That costs $9, and you have $6."
    game.refuses("build Khumbu E13 D13 C13 Gorak Shep", Rule.BUILDING, words)
    assert game.play("lay E13 2-4", "lay D13 1-5")[ANN].cash == 0


def test_no_tile_is_offered_to_a_builder_with_two_dollars():
    game = Game(Phase.BUILD).given(ANN, cash=2)
    game.refuses("lay F12 0-3", Rule.BUILDING, "That costs $3, and you have $2.")


def test_the_third_build_ends_a_players_building():
    game = Game(Phase.BUILD).given(ANN, cash=20).play("lay E13 2-4", "lay D13 1-5", "lay F12 0-3")
    assert (game.state.due, game.state.built) == (BOB, ())
    assert not game.happened(Forced)


def test_players_build_in_order_and_may_stop_early():
    game = Game(Phase.BUILD).play("lay F12 0-3", "pass")
    assert game.events == [Passed(ANN, Phase.BUILD)]
    assert game.play("pass").state.due == CAT
    assert game.play("pass").state.phase is Phase.MOVE


def test_a_builder_who_cannot_pay_is_passed():
    game = Game(Phase.BUILD).given(ANN, cash=5).play("lay F12 0-3")
    assert game.events[1:] == [Forced(Constraint.CANNOT_PAY), Passed(ANN, Phase.BUILD)]


def test_a_builder_with_nowhere_to_build_is_passed():
    game = Game(Phase.BUILD)
    board = game.state.board
    for camp in board.base_camps:
        for place in filter(None, board.grid.neighbours[camp]):
            game.terrain(place, Terrain.IMPASSABLE)
    game.play("pass")
    assert game.events[1:3] == [Forced(Constraint.NOTHING_TO_BUILD), Passed(BOB, Phase.BUILD)]


def test_completing_a_link_earns_one_income_at_once():
    game = Game(Phase.BUILD).given(ANN, income=4).play("lay F12 0-3")
    assert game.events == [TrackBuilt(ANN, ("F12",), ((ICEFALL, KHUMBU),), 3)]
    assert (game[ANN].income, game.state.links) == (5, ((ICEFALL, KHUMBU),))


def test_anyone_may_extend_a_partial_link_and_the_last_tile_takes_the_income():
    game = Game(Phase.BUILD).play("build Khumbu E13 D13 C13", "pass", "lay C13 2-4")
    assert (game[ANN].income, game[BOB].income) == (0, 1)


def test_a_tile_that_completes_two_links_earns_two():
    game = Game(Phase.BUILD).track("Gorak Shep C13 D13 E13 F12", "Khumbu G13 F12")
    game.play("lay F12 0-3 2-4")
    assert game.state.links == ((GORAK_SHEP, KHUMBU), (ICEFALL, KHUMBU))
    assert (game[ANN].income, game[ANN].cash) == (2, 7)


def test_a_player_builds_on_a_hex_once_a_turn_but_the_next_player_may_again():
    game = Game(Phase.BUILD).play("lay F12 3-5", "lay B12 0-3")
    game.refuses("lay F12 0-3", Rule.BUILDING, "You have already built on F12 this turn.")
    assert game.play("pass", "lay F12 0-3")[BOB].income == 1


def test_claiming_a_summit_route_earns_one_income():
    game = below_both_summits().play("claim tibet")
    assert game.events == [RouteClaimed(ANN, Side.TIBET, 3)]
    assert (game[ANN].claims, game[ANN].cash, game[ANN].income) == ((Side.TIBET,), 7, 1)


def test_a_player_may_claim_both_routes_and_each_uses_a_build():
    game = below_both_summits().given(ANN, cash=20).play("claim tibet", "claim nepal")
    assert (game[ANN].claims, game.state.due) == ((Side.NEPAL, Side.TIBET), ANN)
    assert game.play("lay B12 0-3").state.due == BOB


def test_a_player_claims_each_route_only_once():
    game = below_both_summits().play("claim nepal")
    game.refuses("claim nepal", Rule.SUMMIT, "You have already claimed the Nepal route.")


@pytest.mark.parametrize("prices", [[3, 6], [3, 3, 6], [3, 3, 6, 6]], ids=len)
def test_later_claims_cost_six_dollars(prices):
    game = below_both_summits(players=len(prices))
    for _ in prices:
        game.play("claim nepal", "pass")
    assert [10 - player.cash for player in game.state.players] == prices


def test_each_route_has_its_own_price():
    game = below_both_summits(players=2).play("claim nepal", "pass", "claim tibet")
    assert game.events == [RouteClaimed(BOB, Side.TIBET, 3)]


def test_two_player_prices_are_for_games_that_started_with_two():
    game = below_both_summits().play("resign", by=CAT).play("claim nepal", "pass", "claim nepal")
    assert game.events == [RouteClaimed(BOB, Side.NEPAL, 3)]


def test_a_leavers_claim_still_raises_the_price():
    game = below_both_summits().play("claim nepal", "resign", "claim nepal", "pass", "claim nepal")
    assert game.events == [RouteClaimed(CAT, Side.NEPAL, 6)]


def test_a_claim_needs_the_cash():
    game = below_both_summits(players=2).given(BOB, cash=5).play("claim nepal", "pass")
    game.refuses("claim nepal", Rule.SUMMIT, "That costs $6, and you have $5.")


def test_the_step_must_be_linked_to_a_base_camp_first():
    game = Game(Phase.BUILD).track(NEPAL_ASCENT.removesuffix("D2 Hillary Step"))
    words = "Hillary Step must be linked to a Base Camp before its Summit route can be claimed."
    game.refuses("claim nepal", Rule.SUMMIT, words)
    assert game.play("lay D2 1-3", "claim nepal")[ANN].claims == (Side.NEPAL,)
