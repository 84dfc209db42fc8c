"""Games in which computer players are led astray by random moves and resignations."""

from functools import cache
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from engine import SecretChance, State, apply, legal_moves, new_game, shipped_board
from engine.actions import Action, Remove, Resign
from engine.base.track import link_between
from engine.computer import choose
from engine.events import Event

LAST_TURN = 10


class Step(NamedTuple):
    before: State
    seat: int
    action: Action
    after: State
    events: list[Event]


def chance_for(seed):
    return SecretChance(f"playout {seed}")


def with_walls(board, count, seed):
    """The board with so many walls at random, each where track could otherwise cross."""
    ends = ((place, each) for place in board.ground for each in board.exits[place] if each)
    sides = sorted({link_between(*pair) for pair in ends})
    return replace(board, walls=tuple(sorted(Random(seed).sample(sides, count))))


def opening(players, seed, board=None):
    return new_game(board or shipped_board(), players, chance_for(seed), last_turn=LAST_TURN)


@cache
def playout(players, seed, whim, despair):
    """`whim` is the chance that a move is random, and `despair` that somebody leaves instead."""
    random, chance, state = Random(seed), chance_for(seed), opening(players, seed)
    steps = []
    while not state.result:
        may_leave = [seat for seat in state.order if seat not in state.finishers]
        if random.random() < despair:
            seat, action = random.choice(may_leave), random.choice([Resign(), Remove()])
        elif random.random() < whim:
            seat, action = state.due, any_move(state, random)
        else:
            seat, action = state.due, choose(state).move
        after, events = apply(state, seat, action, chance)
        steps.append(Step(state, seat, action, after, events))
        state = after
    return steps


def any_move(state, random):
    """The kind is picked first, or hundreds of lays would crowd out a claim."""
    moves = list(legal_moves(state))
    kind = random.choice(list(dict.fromkeys(map(type, moves))))
    return random.choice([move for move in moves if isinstance(move, kind)])
