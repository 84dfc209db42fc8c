"""Imagining how a turn would go after a move."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain
from math import exp
from typing import NamedTuple

from engine.actions import Bid, Move
from engine.base.refusals import IllegalAction
from engine.chance import Chance, SecretChance
from engine.computer.expert.chances import chances_among_equals
from engine.computer.expert.onward import QuickDistances
from engine.computer.expert.planning import QUICK, QuickPlanner
from engine.computer.expert.policy import preferences
from engine.computer.legs import LegTable, leg_table
from engine.events import CubePlaced, Event, Outcome
from engine.game import apply, legal_moves
from engine.rules.ending import score
from engine.standing_still import given_the_floor
from engine.state import Phase, State

_SCORE_SPREAD = 2.0


class Imagined(NamedTuple):
    chances: tuple[float, ...]
    """Of winning, by seat."""
    events: list[Event]
    state: State
    """At the start of the next turn, or the end of the game."""


class Reply(NamedTuple):
    seat: int
    phase: Phase
    move: Move


class Foresight:
    def __init__(self, state: State, seed: int = 0, replies: Sequence[Reply] = ()) -> None:
        """Any `replies` are played in order, for as long as they fit."""
        self.state, self._seed, self._replies = state, seed, replies
        self.known = leg_table(state)
        self.planner = QuickPlanner(state, state.seat, self.known)

    def imagine(self, move: Move, sample: int = 0, bid: int = 0) -> Imagined:
        """The dice are made up, and are the same for every move at one `sample`.

        If the auction is yet to come, the mover wins it with any `bid` that they can pay.
        """
        chance = SecretChance(f"imagined {self._seed} {sample}")
        state, events = apply(self.state, self.state.seat, move, chance)
        state, events = self.play_out_turn(state, events, chance, bid)
        return Imagined(_judged(state, self.known), events, state)

    def play_out_turn(
        self, state: State, events: list[Event], chance: Chance, bid: int = 0
    ) -> Outcome:
        """From a position that those events have led to."""
        mover, happened, replies = self.state.seat, events, list(self._replies)
        distances: QuickDistances | None = self.planner.distances
        while not state.result and state.turn == self.state.turn:
            if any(isinstance(event, CubePlaced) for event in happened):
                distances = None
            watched = _watched(state, mover)
            planner = QuickPlanner(state, state.seat, self.known, QUICK, distances, watched)
            moves = preferences(planner)
            if replies and (replies[0].seat, replies[0].phase) == (state.seat, state.phase):
                moves = chain([replies.pop(0).move], moves)
            if bid and state.auction and mover in state.queue and not state.auction.bids:
                state = given_the_floor(state, mover)
                moves = chain([Bid(bid)], moves)
            state, happened = _first_legal(state, moves, chance)
            events, distances = events + happened, planner.distances
        return state, events


def _watched(state: State, mover: int) -> list[int]:
    """In the moves, the mover minds whoever shares a city, and everyone else minds the mover."""
    if state.phase is not Phase.MOVE:
        return []
    cities = {climber.at for climber in state.player.climbers}
    return [
        seat
        for seat in state.order
        if seat != state.seat and seat not in state.finishers
        if seat == mover
        or (state.seat == mover and any(c.at in cities for c in state.players[seat].climbers))
    ]


def _judged(state: State, known: LegTable) -> tuple[float, ...]:
    """A game that is decided on score might have been played for a point or two more."""
    if len(state.finishers) < 2:
        return chances_among_equals(state, known)
    odds = [
        exp(score(player).total / _SCORE_SPREAD) * (seat in state.finishers)
        for seat, player in enumerate(state.players)
    ]
    return tuple(each / sum(odds) for each in odds)


def _first_legal(state: State, moves: Iterable[Move], chance: Chance) -> Outcome:
    for move in moves:
        with suppress(IllegalAction):
            return apply(state, state.seat, move, chance)
    return apply(state, state.seat, next(legal_moves(state)), chance)
