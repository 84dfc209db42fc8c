import pytest

from engine import Phase
from engine.base.refusals import Rule
from engine.events import Constraint, Forced, SharesIssued
from tests.engine.builder import ANN, BOB, CAT, Game


def test_each_share_raises_five_dollars():
    game = Game(Phase.SHARES).play("shares 3")
    assert (game[ANN].shares, game[ANN].cash) == (5, 25)
    assert game.events == [SharesIssued(ANN, 3, 15)]


def test_each_player_issues_once_in_player_order():
    game = Game(Phase.SHARES).play("shares 1", "shares 0", "shares 2")
    assert [player.shares for player in game.state.players] == [3, 2, 4]
    assert game.state.phase is Phase.AUCTION


def test_a_player_may_issue_up_to_fifteen_in_all():
    game = Game(Phase.SHARES).given(ANN, shares=13)
    assert game.moves == ["shares 0", "shares 1", "shares 2"]
    assert game.play("shares 2")[ANN].shares == 15


@pytest.mark.parametrize("count", [-1, 14])
def test_shares_are_neither_bought_back_nor_issued_past_the_limit(count):
    words = "You can issue 0 to 13 shares: you have 2, and the limit is 15."
    Game(Phase.SHARES).refuses(f"shares {count}", Rule.SHARES, words)


def test_a_player_at_the_limit_is_not_asked():
    game = Game(Phase.SHARES).given(BOB, shares=15).play("shares 0")
    assert game.events[1:] == [Forced(Constraint.NO_SHARES_LEFT), SharesIssued(BOB, 0, 0)]
    assert game.state.due == CAT


def test_nothing_else_is_done_while_shares_are_issued():
    Game(Phase.SHARES).refuses("bid 1", Rule.SHARES, "It is time to issue shares.")


@pytest.mark.parametrize(
    ("phase", "rule", "words"),
    [
        (Phase.AUCTION, Rule.AUCTION, "The auction is on: bid or drop out."),
        (Phase.ACTIONS, Rule.ACTIONS, "It is time to select an action."),
        (Phase.BUILD, Rule.BUILDING, "It is time to build track."),
        (
            Phase.MOVE,
            Rule.MOVING,
            "It is time to move: deliver, plod, improve your engine or pass.",
        ),
    ],
)
def test_there_is_no_emergency_issue(phase, rule, words):
    Game(phase).refuses("shares 1", rule, words)
