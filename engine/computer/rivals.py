"""Which cubes the other players are likely to take, and when."""

from collections import defaultdict
from collections.abc import Mapping
from typing import TypeAlias

from engine.computer.distances import Cube
from engine.computer.line import Plan
from engine.rules import move
from engine.state import Phase, State

Forecast: TypeAlias = Mapping[Cube, list[int]]
"""For each cube that a rival means to take, how many moves the player has before then."""


def forecast(state: State, seat: int, plans: Mapping[int, Plan]) -> Forecast:
    """Play the rivals' plans out over this turn and the next."""
    this_turn = state.queue if state.phase is Phase.MOVE else move.begin(state).queue
    lines = {rival: iter(plan.lines[1:]) for rival, plan in plans.items()}
    taken: dict[Cube, list[int]] = defaultdict(list)
    own_moves = 0
    for mover in (*this_turn, *state.order * move.ROUNDS):
        if mover == seat:
            own_moves += 1
        elif mover in lines:
            line = next(lines[mover], None)
            if line and line.leg and line.leg.colour:
                taken[line.leg.route[0], line.leg.colour].append(own_moves)
    return dict(taken)
