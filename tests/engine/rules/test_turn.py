from engine import Phase
from engine.base.refusals import Rule
from engine.events import PhaseEnded, TurnBegan
from tests.engine.builder import ANN, BOB, Game

OPENING = ["shares 0", "shares 0", "drop", "action sherpa", "action oxygen"]
CLIMBERS = ["climber Khumbu", "climber Khumbu", "climber Rongbuk", "climber Rongbuk"]
BUILDS_AND_MOVES = ["pass"] * 6


def phases_ended(game, moves):
    ended = (event for move in moves for event in game.play(move).happened(PhaseEnded))
    return " ".join(event.position.phase for event in ended)


def test_the_first_turn_places_climbers_between_actions_and_building():
    game = Game(Phase.SHARES, players=2, turn=1)
    ended = phases_ended(game, OPENING + CLIMBERS + BUILDS_AND_MOVES)
    assert ended == "shares auction actions climbers build move close"


def test_later_turns_place_no_climbers():
    game = Game(Phase.SHARES, players=2, turn=2)
    ended = phases_ended(game, OPENING + BUILDS_AND_MOVES)
    assert ended == "shares auction actions build move close"


def test_the_next_turn_opens_in_the_order_that_the_auction_set():
    game = Game(Phase.SHARES, players=2).play(*OPENING, *BUILDS_AND_MOVES)
    assert game.events[-1] == TurnBegan(3, (BOB, ANN))
    assert (game.state.turn, game.state.phase, game.state.queue) == (3, Phase.SHARES, (BOB, ANN))


def test_only_the_player_who_is_due_may_move():
    Game(Phase.SHARES).refuses("shares 1", Rule.TURN, "It is not your turn.", by=BOB)
