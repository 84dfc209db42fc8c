"""The soonest that a player could finish, held to positions that are then played by the rules."""

import pytest

from engine import Colour, Phase, SecretChance, Side, Special, new_game, shipped_board
from engine.analysis.finishes import outlooks
from engine.analysis.race import progress
from engine.base.track import link_between
from tests.engine import heavy
from tests.engine.builder import (
    ANN,
    BOB,
    CORNICE,
    GENEVA_SPUR,
    HILLARY_STEP,
    KHUMBU,
    NEPAL_ASCENT,
    RONGBUK,
    SOUTH_COL,
    WESTERN_CWM,
    Game,
)
from tests.engine.finishing import forecasts
from tests.engine.playouts import playout
from tests.engine.test_race import scattered


def last_climber(phase, city, *, summited=True, **ann):
    game = Game(phase, players=2).track(NEPAL_ASCENT).given(ANN, **{"cash": 30, **ann})
    return game.climber(ANN, RONGBUK, summited=True).climber(ANN, city, summited=summited)


def three_plods_from_home(phase, **ann):
    """Three more tiles would make it two."""
    return last_climber(phase, GENEVA_SPUR, **ann).track("Western Cwm G10 G11")


def anns(game):
    return outlooks(game.state)[ANN]


def test_a_link_that_can_still_be_built_is_counted():
    game = three_plods_from_home(Phase.BUILD)
    assert progress(game.state)[ANN].to_finish.turn == 3

    finish = anns(game).alone

    assert (finish.turn, finish.links) == (2, {link_between(WESTERN_CWM, KHUMBU): 3})
    game.play("build Western Cwm G10 G11 G12 G13 Khumbu", "pass")
    game.play("plod nepal Western Cwm", "pass", "plod nepal Khumbu")
    assert game.state.finishers == (ANN,)


def test_track_that_only_a_rival_can_pay_for_is_named_as_help():
    game = three_plods_from_home(Phase.BUILD, cash=2)

    outlook = anns(game)

    assert (outlook.alone.turn, outlook.with_track.turn, outlook.with_cubes) == (3, 2, None)
    assert anns(game.given(BOB, cash=0)).helped is None


@pytest.mark.parametrize(("shares", "turn"), [(2, 2), (15, 3)])
def test_shares_pay_for_track_up_to_their_limit(shares, turn):
    game = three_plods_from_home(Phase.SHARES, cash=0, shares=shares)

    assert anns(game).alone.turn == turn


@pytest.mark.parametrize(("taken", "turn"), [(Special.SHERPA, 2), (Special.OXYGEN, 3)])
def test_oxygen_is_counted_while_it_can_be_chosen(taken, turn):
    game = last_climber(Phase.ACTIONS, CORNICE, cash=2)
    game.track("Khumbu G13 G12 G11 G10 G9 G8 G7 G6 South Col").given(BOB, special=taken)

    assert anns(game.where(queue=(ANN,))).alone.turn == turn


@pytest.mark.parametrize(
    ("ann", "turn"),
    [({"cash": 2}, 2), ({"cash": 1}, 3), ({"cash": 1, "special": Special.SHERPA}, 2)],
)
def test_a_finish_in_this_turn_needs_the_money_for_its_fees(ann, turn):
    game = last_climber(Phase.MOVE, SOUTH_COL, engine=6, **ann).cubes(SOUTH_COL, "purple")

    assert anns(game).alone.turn == turn


def test_a_claim_takes_a_build_and_a_missing_cube_is_named():
    game = last_climber(Phase.MOVE, CORNICE, summited=False, engine=6).display(light6="black")

    lucky = anns(game).with_cubes

    assert anns(game).alone is None
    assert (lucky.claims, lucky.cubes) == ((Side.NEPAL,), ((CORNICE, Colour.BLACK),))
    assert anns(game.cubes(CORNICE, "black")).alone.turn == 5
    assert anns(game.given(ANN, claims=(Side.NEPAL,))).alone.turn == 4


def test_a_cube_can_come_this_turn_only_by_resupply():
    def outlook(phase):
        return anns(last_climber(phase, SOUTH_COL, engine=6, cash=2))

    assert (outlook(Phase.ACTIONS).alone.turn, outlook(Phase.ACTIONS).with_cubes.turn) == (3, 2)
    assert outlook(Phase.BUILD).with_cubes is None


def test_there_is_a_count_before_any_track_or_climber_is_placed():
    state = new_game(shipped_board(), 2, SecretChance("everest"))

    assert {outlook.alone.turn for outlook in outlooks(state).values()} <= {7, 8, 9}


def test_nobody_finishes_past_a_step_that_is_walled_off():
    game = Game(Phase.BUILD).cubes(KHUMBU, "red")
    for place in game.state.board.grid.neighbours[HILLARY_STEP]:
        if place in game.state.board.ground:
            game.terrain(place, "#")

    assert (anns(game).alone, anns(game).helped) == (None, None)


@pytest.mark.long
def test_a_vast_board_gets_a_count_but_no_example_that_was_not_measured():
    state = new_game(heavy.board(3), 2, SecretChance("vast"))

    assert not outlooks(state)[ANN].alone.is_buildable


@pytest.mark.long
@pytest.mark.parametrize("seed", range(0, 30, 2))
def test_it_is_never_later_than_the_count_on_todays_track(seed):
    state = scattered(seed)

    if today := progress(state)[ANN].to_finish:
        assert outlooks(state)[ANN].alone.turn <= today.turn


@pytest.mark.long
@pytest.mark.parametrize("players", [2, 3, 4])
def test_nobody_finishes_sooner_without_the_help_that_it_named(players):
    steps = playout(players, 1, 0, 0)
    end, late = steps[-1].after, range(len(steps) // 2, len(steps), 7)

    said = [
        each
        for at in late
        for each in forecasts(steps[at].before, [e for s in steps[at:] for e in s.events], end)
    ]

    assert any(each.slack == 0 and each.turns_left for each in said)
    assert [each for each in said if each.slack < 0 and not each.is_excused] == []
