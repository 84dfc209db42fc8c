"""The judgement is tuned from time to time, so these use only mistakes that are beyond doubt."""

import pickle
from functools import cache

import pytest
from msgspec import json

from engine import Phase, SecretChance, Special, apply, new_game, parse_action, shipped_board
from engine.actions import Bid, Drop
from engine.computer import Review, Reviewer, cautious_move
from engine.computer.expert.foresight import Imagined
from engine.computer.reviewing import reviewer as reviewing
from engine.computer.reviewing.comparing import Decision, Suspicion, confirm, is_clear, screen
from engine.computer.reviewing.contrasts import contrasts, run_together
from tests.engine.builder import ANN, BOB, ICEFALL, KHUMBU, NEPAL_ASCENT, RONGBUK, Game

CLIMBERS = "climber Khumbu", "climber Khumbu", "climber Rongbuk", "climber Rongbuk"
TO_BUILDING = "shares 2", "shares 2", "drop", "action sherpa", "action oxygen", *CLIMBERS


def played(*moves):
    """With cautious moves after those, until the game is over."""
    chance, left = SecretChance("review"), list(moves)
    positions, actions = [new_game(shipped_board(), 2, chance)], []
    while not (state := positions[-1]).result:
        actions.append(parse_action(left.pop(0), state) if left else cautious_move(state))
        positions.append(apply(state, state.due, actions[-1], chance)[0])
    return positions, actions


def reviewed(positions, actions):
    reviewer, progress = Reviewer(positions, actions), []
    for piece in reviewer.pieces():
        reviewer.note(pickle.loads(pickle.dumps(piece))())
        progress.append(reviewer.progress)
    assert progress == sorted(progress)
    assert (progress[0], reviewer.progress) == (0, 1)
    return reviewer.review


@cache
def ruinous_bid():
    positions, actions = played("shares 2", "shares 2", "bid 20")
    return positions, actions, reviewed(positions, actions)


def test_a_ruinous_bid_is_named_with_a_better_move_and_the_reason():
    positions, _, review = ruinous_bid()
    bidder = positions[2].seat

    (mistake,) = review.mistakes_of(bidder)

    assert (mistake.number, mistake.position) == (2, positions[2].position)
    assert (mistake.made[0].dollars, mistake.chance) == (20, 0)
    ((who, words), *_) = mistake.why
    assert who == bidder
    assert words.endswith("short of expenses, and go out of the game.")
    assert review.mistakes_of(1 - bidder) == []


def test_the_chances_run_from_the_start_to_the_result():
    positions, _, review = ruinous_bid()

    start, end = review.chances

    assert sum(start) == pytest.approx(1)
    assert (end[positions[-1].result.winner], sum(end)) == (1, 1)


def test_a_review_survives_being_stored():
    *_, review = ruinous_bid()
    assert json.decode(json.encode(review), type=Review) == review


def test_a_running_game_cannot_be_reviewed():
    positions, actions, _ = ruinous_bid()
    with pytest.raises(ValueError, match="over"):
        Reviewer(positions[:-1], actions[:-1])


def test_a_game_called_off_at_once_has_nothing_to_judge():
    review = reviewed(*played("end"))
    assert (review.mistakes, review.decisions, review.chances[-1]) == ((), 0, (0, 0))


def decisions_screened(positions, actions):
    reviewer, decisions = Reviewer(positions, actions), []
    for piece in reviewer.pieces():
        if piece.func is screen:
            decisions += piece.args
        else:
            reviewer.note((0.5, 0.5))
    return decisions, reviewer.review


def test_the_builds_of_a_go_are_one_decision_and_leaving_is_none():
    builds = "build Khumbu F12 Icefall", "build Icefall F10 Western Cwm", "pass"

    decisions, _ = decisions_screened(*played(*TO_BUILDING, *builds, "pass", "resign"))

    goes = [each for each in decisions if each.state.phase is Phase.BUILD]
    assert [len(go.moves) for go in goes] == [2, 1]
    assert decisions[-1] == goes[-1]


def test_only_so_many_decisions_are_screened_and_the_players_share_them(monkeypatch):
    monkeypatch.setattr(reviewing, "MOST_SCREENED", 6)

    decisions, review = decisions_screened(*played(*TO_BUILDING))

    assert sorted(each.state.seat for each in decisions) == [0, 0, 0, 1, 1, 1]
    assert review.decisions > review.examined == 6


def one_move_from_winning():
    game = Game(Phase.MOVE, players=2).track(NEPAL_ASCENT).where(queue=(ANN, BOB))
    for seat in (ANN, BOB):
        game.climber(seat, ICEFALL, summited=True).climber(seat, RONGBUK, summited=True)
    return game.given(ANN, income=9).state


def test_passing_up_the_win_is_a_mistake_and_taking_it_is_not():
    state = one_move_from_winning()
    passing, plodding = ((parse_action(move, state),) for move in ("pass", "plod nepal Khumbu"))

    mistake = confirm(screen(Decision(0, state, passing)))

    assert mistake.better_moves == (f"plod nepal {KHUMBU}",)
    assert mistake.why == ((ANN, " would have finished that turn, and won."),)
    assert screen(Decision(0, state, plodding)) is None


def test_a_move_that_really_turned_out_well_is_no_mistake():
    state = one_move_from_winning()
    decision = Decision(0, state, (parse_action("pass", state),), outcome=1)

    assert screen(decision) is None
    for outcome in (1, 0.6):
        doubted = decision._replace(outcome=outcome)
        assert confirm(Suspicion(doubted, parse_action("plod nepal Khumbu", state), 1)) is None


def test_a_bid_that_a_rival_went_on_to_make_is_no_alternative():
    decision = Decision(0, Game(Phase.AUCTION).state, (Drop(),), highest_bid=3)
    assert list(filter(decision.is_alternative, [Drop(), Bid(3), Bid(4)])) == [Bid(4)]


@pytest.mark.parametrize(
    ("gaps", "verdict"),
    [
        ([0.2, 0.25, 0.15, 0.2, 0.3, 0.1], True),
        ([0.9, 0.6, -0.4, 0.3, -0.2, 0.0], False),
        ([0.03] * 6, False),
    ],
)
def test_a_gap_must_exceed_its_noise_and_be_worth_caring_about(gaps, verdict):
    assert is_clear(gaps) is verdict


def told(game, made, better):
    """What is said of two lines, in which everyone passes after those moves."""

    def line(moves):
        state, events, left = game.state, [], list(moves)
        while state.turn == game.state.turn and not state.result:
            move = parse_action(left.pop(0), state) if left else cautious_move(state)
            state, happened = apply(state, state.due, move, game.chance)
            events += happened
        assert not left
        return Imagined((), events, state)

    sentences = (each.sentence for each in contrasts(game.state, line(made), line(better)))
    names = ("Ann", "Bob")
    return ["".join(names[p] if isinstance(p, int) else p for p in each) for each in sentences]


def on_the_way_up(phase, cubes="purple"):
    game = Game(phase, players=2).track(NEPAL_ASCENT).cubes(KHUMBU, cubes)
    return game.given(ANN, cash=20).given(BOB, cash=20)


def test_a_cube_that_a_rival_takes_is_told_only_if_it_was_the_last():
    climb = "deliver purple Icefall"
    lines = ["engine", climb], [climb]

    assert told(on_the_way_up(Phase.MOVE), *lines)[:3] == [
        "Bob could then take the purple cube at Khumbu first.",
        "Ann would have got up to Icefall instead of Khumbu that turn.",
        "Bob could then get up to Icefall instead of Khumbu.",
    ]
    assert "cube" not in "".join(told(on_the_way_up(Phase.MOVE, "purple purple"), *lines))


def test_being_short_of_a_claim_or_a_fee_is_told_in_dollars():
    game = on_the_way_up(Phase.BUILD).given(ANN, cash=4, income=5)
    waste = ["build Rongbuk J12 I12"]

    assert "Ann would then be $2 short of the Nepal claim." in told(game, waste, ["claim nepal"])
    assert "Ann would then lack the $2 fee for a delivery." in told(
        game, waste, ["pass", "pass", "deliver purple Icefall"]
    )


def test_an_action_lost_in_the_auction_is_named():
    actions = f"action {Special.OXYGEN}", f"action {Special.SHERPA}"

    said = told(on_the_way_up(Phase.AUCTION), ["drop", *actions], ["bid 1", "drop", *actions])

    assert said[0] == "Bob could then take Oxygen first."


def test_an_action_left_to_a_rival_is_named_only_if_they_get_further_with_it():
    game, to_moving = on_the_way_up(Phase.ACTIONS), ["pass", "pass", "pass"]
    better = ["action sherpa", "action oxygen"]
    made = ["action oxygen", "action sherpa", *to_moving]

    assert told(game, [*made, "deliver purple Icefall"], better)[0] == "Bob could then take Sherpa."
    assert "Sherpa" not in "".join(told(game, made, better))


def test_needless_shares_are_told_and_equal_lines_have_no_reason():
    game = on_the_way_up(Phase.SHARES)

    assert told(game, ["shares 3"], ["shares 0"]) == [
        "Ann would have ended the turn with 3 shares fewer, for the same climb."
    ]
    assert told(game, ["shares 1"], ["shares 1"]) == []


def test_two_things_that_one_rival_could_do_make_one_sentence():
    taking, getting = " could then take Oxygen first.", " could then get a climber home."

    assert run_together(((BOB, taking), (BOB, getting))) == (
        (BOB, " could then take Oxygen first, and get a climber home."),
    )
    assert len(run_together(((ANN, taking), (BOB, getting)))) == 2
