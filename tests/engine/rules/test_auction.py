import pytest

from engine import Phase, Special
from engine.base.refusals import Rule
from engine.events import AuctionSettled, BidMade, Constraint, DroppedOut, Forced, Passed
from tests.engine.builder import ANN, BOB, CAT, DAN, Game

NO_PASS = "You have no Turn Order Pass. Bid or drop out."


def auction_with_pass(holder, players=3):
    game = Game(Phase.SHARES, players=players).given(holder, special=Special.TURN_ORDER_PASS)
    return game.pass_until(Phase.AUCTION)


def test_bidding_goes_round_and_round_in_player_order():
    game = Game(Phase.AUCTION)
    bids = [game.play(f"bid {dollars}").events for dollars in (1, 2, 5, 6)]
    assert bids == [[BidMade(ANN, 1)], [BidMade(BOB, 2)], [BidMade(CAT, 5)], [BidMade(ANN, 6)]]


def test_the_opening_bid_is_at_least_a_dollar():
    Game(Phase.AUCTION).refuses("bid 0", Rule.AUCTION, "The lowest bid now is $1.")


def test_a_bid_must_beat_the_high_bid():
    game = Game(Phase.AUCTION).play("bid 2", "bid 8")
    game.refuses("bid 8", Rule.AUCTION, "The lowest bid now is $9.")
    assert game.moves == ["bid 9", "bid 10", "drop"]


def test_a_bid_is_limited_by_cash():
    game = Game(Phase.AUCTION).given(ANN, cash=4)
    game.refuses("bid 5", Rule.AUCTION, "You cannot bid more than your $4.")
    assert game.play("bid 4").events == [BidMade(ANN, 4)]


def test_the_earlier_a_player_drops_out_the_later_they_go():
    game = Game(Phase.AUCTION, players=4).play("drop", "bid 1", "drop", "drop")
    assert game.state.order == game.state.queue == (BOB, DAN, CAT, ANN)
    assert (game.state.phase, game.state.auction) == (Phase.ACTIONS, None)


@pytest.mark.parametrize(("bid", "half"), [(3, 2), (4, 2), (5, 3)])
def test_the_first_out_pays_nothing_the_last_two_in_full_and_others_half_rounded_up(bid, half):
    game = Game(Phase.AUCTION, players=4)
    game.play("bid 2", f"bid {bid}", "bid 6", "bid 7", "drop", "drop", "drop")
    assert game.happened(AuctionSettled) == [AuctionSettled((DAN, CAT, BOB, ANN), (7, 6, half, 0))]
    assert [player.cash for player in game.state.players] == [10, 10 - half, 4, 3]


def test_only_a_players_last_bid_is_paid():
    game = Game(Phase.AUCTION).play("bid 1", "bid 2", "drop", "bid 3", "bid 4", "drop")
    assert game.happened(AuctionSettled) == [AuctionSettled((BOB, ANN, CAT), (4, 3, 0))]


def test_the_first_out_pays_nothing_even_with_two_players():
    game = Game(Phase.AUCTION, players=2).play("bid 3", "bid 4", "drop")
    assert game.events[:2] == [DroppedOut(ANN), AuctionSettled((BOB, ANN), (4, 0))]


def test_if_nobody_bids_the_order_reverses_for_free():
    game = Game(Phase.AUCTION).play("drop", "drop")
    assert game.happened(AuctionSettled) == [AuctionSettled((CAT, BOB, ANN), (0, 0, 0))]


def test_players_who_cannot_outbid_are_dropped_in_turn():
    game = Game(Phase.AUCTION).play("bid 10")
    forced = Forced(Constraint.CANNOT_OUTBID)
    assert game.events[1:5] == [forced, DroppedOut(BOB), forced, DroppedOut(CAT)]
    assert game.state.order == (ANN, CAT, BOB)


def test_turn_order_pass_is_used_in_the_turn_after_it_was_chosen():
    game = Game(Phase.ACTIONS).play("action turn order pass", "action sherpa", "action oxygen")
    game.close_turn().pass_until(Phase.AUCTION).play("pass")
    assert game.events == [Passed(ANN, Phase.AUCTION)]


def test_passing_keeps_a_player_in_but_works_only_once():
    game = auction_with_pass(ANN).play("pass", "bid 1", "bid 2")
    game.refuses("pass", Rule.AUCTION, NO_PASS)
    assert game.play("bid 3").events == [BidMade(ANN, 3)]


def test_nobody_else_may_pass():
    auction_with_pass(BOB).refuses("pass", Rule.AUCTION, NO_PASS)


def test_an_unused_pass_lapses():
    game = auction_with_pass(BOB, players=2).play("drop", "action sherpa", "action oxygen")
    game.close_turn().pass_until(Phase.AUCTION)
    assert game.state.due == BOB
    game.refuses("pass", Rule.AUCTION, NO_PASS)


def test_a_player_who_cannot_outbid_is_still_offered_their_pass():
    game = auction_with_pass(BOB).play("bid 10")
    assert (game.state.due, game.moves) == (BOB, ["pass", "drop"])


def test_passing_outlasts_a_rival_who_must_drop():
    game = auction_with_pass(BOB).play("bid 10", "pass")
    assert game.happened(DroppedOut) == [DroppedOut(CAT), DroppedOut(BOB)]
    assert game.state.order == (ANN, BOB, CAT)


def test_the_high_bidder_is_skipped():
    game = auction_with_pass(BOB).play("bid 1", "pass", "drop")
    assert game.state.due == BOB


def test_with_two_bidders_the_pass_works_before_any_bid():
    assert auction_with_pass(ANN, players=2).play("pass", "drop").state.order == (ANN, BOB)


def test_with_two_bidders_the_pass_is_refused_after_a_bid():
    game = auction_with_pass(CAT).play("bid 1", "drop")
    words = "With two bidders left, the pass works only before any bid. Bid or drop out."
    game.refuses("pass", Rule.AUCTION, words)
