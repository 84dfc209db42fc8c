"""Reading the whole games in `transcripts`, and replaying them for tests that need a position."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from engine import SecretChance, apply, new_game, parse_action, shipped_board

NAMES = ("Ann", "Ben", "Cat", "Dev")
FILES = {2: "two-players", 3: "three-players", 4: "four-players"}


class Turn(NamedTuple):
    moves: list[tuple[int, str]]
    standings: list[str]


def chance_for(players):
    """A game's secret is the name of its file."""
    return SecretChance(FILES[players])


def opening(players):
    return new_game(shipped_board(), players, chance_for(players))


def read_turns(players):
    path = Path(__file__).with_name("transcripts") / f"{FILES[players]}.txt"
    turns = []
    for line in path.read_text(encoding="utf-8").splitlines():
        text = line.partition("#")[0].strip()
        if text == f"Turn {len(turns) + 1}":
            turns.append(Turn([], []))
        elif text.startswith("|"):
            turns[-1].standings.append(text)
        elif text:
            name, move = text.split(": ")
            turns[-1].moves.append((NAMES.index(name), move))
    return turns


@cache
def positions(players):
    """Every position in which somebody had to decide."""
    states = [opening(players)]
    for turn in read_turns(players):
        for seat, text in turn.moves:
            state = states[-1]
            states.append(apply(state, seat, parse_action(text, state), chance_for(players))[0])
    return tuple(states[:-1])


def all_positions():
    return [state for players in FILES for state in positions(players)]
