"""Imagining how a turn would go after a move."""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from engine.actions import Move
from engine.base.refusals import IllegalAction
from engine.chance import Chance, SecretChance
from engine.computer.expert.chances import chances
from engine.computer.expert.onward import QuickDistances
from engine.computer.expert.planning import QuickPlanner
from engine.computer.expert.policy import preferences
from engine.computer.legs import leg_table
from engine.events import CubePlaced, Event, Outcome
from engine.game import apply, legal_moves
from engine.state import State


class Imagined(NamedTuple):
    chances: tuple[float, ...]
    """Of winning, by seat."""
    events: list[Event]
    state: State
    """At the start of the next turn, or the end of the game."""


class Foresight:
    def __init__(self, state: State, seed: int = 0) -> None:
        self.state, self._seed = state, seed
        self.known = leg_table(state)
        self.planner = QuickPlanner(state, state.seat, self.known)

    def imagine(self, move: Move, sample: int = 0) -> Imagined:
        """The dice are made up, and are the same for every move at one `sample`."""
        chance = SecretChance(f"imagined {self._seed} {sample}")
        state, events = apply(self.state, self.state.seat, move, chance)
        state, events = self.play_out_turn(state, events, chance)
        return Imagined(chances(state, self.known), events, state)

    def play_out_turn(self, state: State, events: list[Event], chance: Chance) -> Outcome:
        """From a position that those events have led to."""
        distances: QuickDistances | None = self.planner.distances
        happened = events
        while not state.result and state.turn == self.state.turn:
            if any(isinstance(event, CubePlaced) for event in happened):
                distances = None
            planner = QuickPlanner(state, state.seat, self.known, earlier=distances)
            state, happened = _first_legal(state, preferences(planner), chance)
            events, distances = events + happened, planner.distances
        return state, events


def _first_legal(state: State, moves: Iterable[Move], chance: Chance) -> Outcome:
    for move in moves:
        with suppress(IllegalAction):
            return apply(state, state.seat, move, chance)
    return apply(state, state.seat, next(legal_moves(state)), chance)
