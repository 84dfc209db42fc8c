"""How often the expert beats hard, and how honest its chances of winning are.

    python -m tests.bench.strength [two] [four] [short] [other] [heavy]

It takes about half an hour on two cores, so it stands apart from the other benchmarks.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from resource import RUSAGE_SELF, getrusage
from statistics import fmean
from time import process_time
from typing import NamedTuple

from engine import Phase, SecretChance, apply, new_game, read_board, shipped_board
from engine.computer import Level, choose
from engine.computer.expert.chances import chances
from tests.bench.figures import Figure
from tests.engine import heavy

OTHER_BOARD = Path(__file__).parents[1] / "engine" / "boards" / "mont-blanc.toml"
FIRST_SEED = 90_000
BANDS = 5


class Match(NamedTuple):
    board: str
    players: int
    games: int
    target: int


MATCHES = {
    "two": Match("everest", 2, 200, 80),
    "four": Match("everest", 4, 100, 45),
    "short": Match("short", 2, 60, 70),
    "other": Match("other", 2, 60, 70),
}


class Game(NamedTuple):
    is_won: bool
    seconds: list[float]
    forecasts: list[tuple[float, bool]]
    """Each player's chance at the start of each turn, and whether they went on to win."""


def play(match, number):
    """Each set-up is played once with the expert in each seat."""
    seed, expert = divmod(number, match.players)
    seed += FIRST_SEED + 1000 * match.players
    board = _board(match.board)
    chance = SecretChance(f"strength-{seed}")
    state, seconds, by_turn = new_game(board, match.players, chance), [], {}
    while not state.result:
        if state.turn not in by_turn:
            by_turn[state.turn] = chances(state)
        started, is_expert = process_time(), state.seat == expert
        move = choose(state, Level.EXPERT if is_expert else Level.HARD, seed).move
        seconds += [process_time() - started] * is_expert
        state, _ = apply(state, state.seat, move, chance)
    winner = state.result.winner
    forecasts = [(p, seat == winner) for each in by_turn.values() for seat, p in enumerate(each)]
    return Game(winner == expert, seconds, forecasts)


def _board(name):
    return read_board(OTHER_BOARD.read_bytes(), name) if name == "other" else shipped_board(name)


def figures(name, match, games):
    wins, seconds = sum(g.is_won for g in games), [s for game in games for s in game.seconds]
    yield Figure(
        f"{name}: won {wins} of {len(games)}", 100 * wins / len(games), "%", at_least=match.target
    )
    is_standard = match.board == "everest"
    yield Figure(
        f"{name}: thinking, mean", 1000 * fmean(seconds), "ms", 250 if is_standard else None
    )
    yield Figure(f"{name}: thinking, worst", max(seconds), "s", 3 if is_standard else None)


def _think_on_heavy_boards():
    """The slowest decision, in heavy positions and in two turns of a 40 by 40 board."""
    chance, seconds = SecretChance("heavy"), []

    def move_in(state):
        started = process_time()
        move = choose(state, Level.EXPERT).move
        seconds.append(process_time() - started)
        return move

    for state in (heavy.web(Phase.MOVE), heavy.web(Phase.BUILD), heavy.tangle(110)):
        move_in(state)
    state = new_game(heavy.board(3), 2, chance, last_turn=2)
    while not state.result:
        state, _ = apply(state, state.seat, move_in(state), chance)
    return max(seconds), getrusage(RUSAGE_SELF).ru_maxrss / 1000


def bounds():
    with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
        seconds, megabytes = fresh.submit(_think_on_heavy_boards).result()
    yield Figure("heavy: thinking, worst", seconds, "s")
    yield Figure("heavy: most resident", megabytes, "MB", at_most=200)


def calibration(games):
    forecasts = [each for game in games for each in game.forecasts]
    for band in range(BANDS):
        inside = [(p, won) for p, won in forecasts if min(int(p * BANDS), BANDS - 1) == band]
        said, won = (100 * fmean(column) for column in zip(*inside, strict=True))
        work = f"{len(inside)} chances that averaged {said:.0f}% won {won:.0f}%, a gap of"
        yield Figure(work, abs(said - won), "points", at_most=10)


if __name__ == "__main__":
    names, played = sys.argv[1:] or [*MATCHES, "heavy"], []
    with ProcessPoolExecutor() as pool:
        for name in filter(MATCHES.__contains__, names):
            games = list(pool.map(partial(play, MATCHES[name]), range(MATCHES[name].games)))
            played += games
            print(*figures(name, MATCHES[name], games), sep="\n", flush=True)
    print(
        *(calibration(played) if played else ()), *(bounds() if "heavy" in names else ()), sep="\n"
    )
