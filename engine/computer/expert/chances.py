"""Each player's chance of winning, from how soon each could finish and with what score.

The moves that a player needs are taken to be spread about those of their plan. Whoever finishes in
the earliest turn wins, and within one turn the better score is likelier to. The weights were fitted
to the results of games between computers: see docs/performance.md.
"""

from collections.abc import Sequence
from math import exp, prod
from typing import NamedTuple

from engine.computer import worth
from engine.computer.expert.planning import QUICK, QuickPlanner
from engine.computer.legs import LegTable, leg_table
from engine.rules.ending import POINTS_PER_INCOME, POINTS_PER_SHARE, score
from engine.rules.move import ROUNDS
from engine.state import State

_JUDGE = QUICK._replace(turns_ahead=3, breadth=3)
_LEADERS_SKILL = 1.25
"""Whoever is ahead is likelier to be the better player, and so to stay ahead."""
_TURNS = 16
_MOST_MOVES = 28


class Prospect(NamedTuple):
    """One player's plan, at the start of a turn."""

    planned: float
    """The moves that it spells out."""
    to_go: float
    """The moves that are thought to be left after those."""
    risk: float
    """In moves: the cubes and oxygen that it hopes for."""
    peril: float
    """In moves: running at a loss with few shares left."""
    at_best: float
    """The moves to go, were no cube ever used up and no fee ever wanting."""
    score: float
    """Now."""
    score_later: float
    """At the end of the plan."""
    cash: float
    oxygen: float


class Weights(NamedTuple):
    """The first eight turn a prospect into moves, and the rest give the spreads and the score."""

    planned: float = 0.836
    to_go: float = 0.696
    risk: float = 0.644
    peril: float = 1.025
    at_best: float = 0.095
    wealth: float = 0.034
    oxygen: float = 0.174
    offset: float = -0.43
    spread: float = 0.257
    spread_by_moves: float = 0.043
    spread_by_risk: float = 0.239
    score_now: float = 0.402
    cash_points: float = 0.363
    score_spread: float = 2.055
    score_spread_by_turn: float = 1.494


WEIGHTS = Weights()


def chances(state: State) -> tuple[float, ...]:
    """By seat, at the start of a turn or at the end of the game, for players of unknown skill."""
    odds = [chance**_LEADERS_SKILL for chance in chances_among_equals(state)]
    return tuple(each / (sum(odds) or 1) for each in odds)


def chances_among_equals(state: State, known: LegTable | None = None) -> tuple[float, ...]:
    seats = range(len(state.players))
    if state.result:
        return tuple(float(seat == state.result.winner) for seat in seats)
    racing = dict(zip(state.order, race(prospects(state, known), WEIGHTS), strict=True))
    return tuple(racing.get(seat, 0.0) for seat in seats)


def prospects(state: State, known: LegTable | None = None) -> list[Prospect]:
    """In player order."""
    known = known or leg_table(state)
    return [_prospect(QuickPlanner(state, seat, known, _JUDGE)) for seat in state.order]


def race(racers: Sequence[Prospect], weights: Weights) -> list[float]:
    unfinished = [_still_climbing(racer, weights) for racer in racers]
    scores = [_final_score(racer, weights) for racer in racers]
    wins = [1e-9] * len(racers)
    for turn in range(1, _TURNS + 1):
        spread = weights.score_spread + weights.score_spread_by_turn * turn
        finishing = [each[turn - 1] - each[turn] for each in unfinished]
        for one in range(len(racers)):
            wins[one] += finishing[one] * prod(
                unfinished[other][turn]
                + finishing[other] * _logistic((scores[one] - scores[other]) / spread)
                for other in range(len(racers))
                if other != one
            )
    return [win / sum(wins) for win in wins]


def _prospect(planner: QuickPlanner) -> Prospect:
    start, plan, estimate = planner.start, planner.plan(), planner.distances.estimate
    end = plan.lines[-1]
    closed, turn_ends = end.next_turn(), plan.lines[ROUNDS:-1:ROUNDS]
    hurry = worth.HASTE * sum(estimate(line.spots, line.engine)[0] for line in turn_ends)
    return Prospect(
        planned=end.moves,
        to_go=0 if plan.finishes else min(estimate(end.spots, end.engine)[0], _MOST_MOVES),
        risk=min(end.risk - hurry, _MOST_MOVES),
        peril=_MOST_MOVES if plan.cost >= worth.BANKRUPTCY else closed.peril,
        at_best=min(estimate(start.spots, start.engine)[0], _MOST_MOVES),
        score=score(planner.player).total,
        score_later=POINTS_PER_INCOME * closed.income + POINTS_PER_SHARE * closed.shares,
        cash=start.cash,
        oxygen=end.oxygen,
    )


def _still_climbing(racer: Prospect, weights: Weights) -> list[float]:
    """The chance of not having finished, after no more turns, one, two and so on."""
    moves = (
        weights.planned * racer.planned
        + weights.to_go * racer.to_go
        + weights.risk * racer.risk
        + weights.peril * racer.peril
        + weights.at_best * racer.at_best
        - weights.oxygen * racer.oxygen * (racer.to_go > 0)
        - weights.wealth * (racer.score + racer.cash / 2) * (racer.planned + racer.to_go) / 10
        + weights.offset
    )
    moves = min(moves, _MOST_MOVES)
    spread = weights.spread + weights.spread_by_moves * (racer.planned + racer.to_go)
    spread += weights.spread_by_risk * max(racer.risk, 0)
    return [1.0, *(_logistic((moves - ROUNDS * turn) / spread) for turn in range(1, _TURNS + 1))]


def _final_score(racer: Prospect, weights: Weights) -> float:
    now = racer.score + weights.cash_points * racer.cash
    return weights.score_now * now + (1 - weights.score_now) * racer.score_later


def _logistic(value: float) -> float:
    return 1 / (1 + exp(-max(value, -50)))
