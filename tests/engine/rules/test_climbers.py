import pytest

from engine import Phase, Side
from engine.base.refusals import Rule
from engine.board import CityKind
from engine.events import ClimberPlaced, Constraint, Forced
from engine.state import Climber
from tests.engine.builder import ANN, BOB, CAT, GORAK_SHEP, KHUMBU, NORTH_BASE, RONGBUK, Game


def placing():
    return Game(Phase.CLIMBERS, players=2, turn=1)


def test_first_climbers_go_in_player_order_and_second_climbers_in_reverse():
    game = Game(Phase.ACTIONS, turn=1).play("action sherpa", "action oxygen", "action summit push")
    camps = [KHUMBU] * 3 + [RONGBUK] * 3
    placed = [game.play(f"climber {camp}").events[0] for camp in camps]
    assert placed == list(map(ClimberPlaced, [ANN, BOB, CAT, CAT, BOB, ANN], camps))
    assert game.state.phase is Phase.BUILD


def test_either_side_may_come_first():
    game = placing().play("climber North Base", "climber Khumbu")
    game.play("climber Rongbuk", "climber Gorak Shep")
    assert game[ANN].climbers == (Climber(Side.NEPAL, GORAK_SHEP), Climber(Side.TIBET, NORTH_BASE))
    assert game[BOB].climbers == (Climber(Side.NEPAL, KHUMBU), Climber(Side.TIBET, RONGBUK))


def test_climbers_may_share_a_base_camp():
    game = placing().play("climber Khumbu", "climber Khumbu")
    assert game[ANN].climbers == game[BOB].climbers == (Climber(Side.NEPAL, KHUMBU),)


@pytest.mark.parametrize("move", ["climber Icefall", "climber F12", "pass"])
def test_a_climber_must_start_on_a_base_camp(move):
    words = "Your first climber starts on a Base Camp: Khumbu, Gorak Shep, North Base or Rongbuk."
    placing().refuses(move, Rule.CLIMBERS, words)


def test_the_second_climber_starts_on_the_other_side():
    game = placing().play("climber Rongbuk", "climber Khumbu")
    words = "Your second climber starts on the other side: North Base or Rongbuk."
    game.refuses("climber Gorak Shep", Rule.CLIMBERS, words)


def test_a_side_with_one_base_camp_leaves_no_choice():
    game = placing().city(NORTH_BASE, kind=CityKind.NUMBERED)
    game.play("climber Rongbuk", "climber Khumbu")
    assert game.events[1:] == [Forced(Constraint.ONE_CHOICE), ClimberPlaced(BOB, RONGBUK)]
