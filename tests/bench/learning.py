"""How a newcomer fares who plays every hint of a guided game."""

from bot.table.jobs.computers import without_risk
from bot.table.model.game import LEARNER
from bot.table.requests.games import guided
from engine import SecretChance, apply, fingerprint, new_game, shipped_board
from engine.computer import choose
from tests.bench.figures import Figure

GAMES = 200


async def learning(turns, folder):
    ends = [following_hints(f"learning-{number}") for number in range(GAMES)]
    for what, count, target in (
        ("is not put out", sum(not end.players[LEARNER].out for end in ends), 99),
        ("gets both climbers home", sum(LEARNER in end.finishers for end in ends), 99),
        ("wins", sum(end.result.winner == LEARNER for end in ends), None),
    ):
        work = f"a follower of hints {what}, {count} of {GAMES} games"
        yield Figure(work, 100 * count / GAMES, "%", at_least=target)


def following_hints(secret):
    """The last position of the game that the table would deal for this secret."""
    chance, seed = SecretChance(secret), int(fingerprint(secret)[:8], 16)
    state = new_game(shipped_board(guided.BOARD), 2, chance)
    while not state.result:
        if state.seat == LEARNER:
            move = choose(state, guided.HINTS, seed).move
        else:
            move = without_risk(state, choose(state, guided.RIVAL, seed).move)
        state, _ = apply(state, state.seat, move, chance)
    return state
