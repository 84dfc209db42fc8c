"""A beam search for one player's best moves over the next few turns."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import filterfalse
from math import ceil
from operator import itemgetter
from typing import NamedTuple, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from engine.actions import Deliver, ImproveEngine, Pass, Plod
from engine.base.finance import MOST_SHARES, SHARE_PRICE, Ledger, credit_left
from engine.base.goods import Colour, Cubes
from engine.base.hexes import Hex
from engine.base.track import Link
from engine.board import Side
from engine.computer import worth
from engine.computer.legs import Distances, Leg
from engine.rules import move
from engine.rules.build import BUILDS_PER_TURN
from engine.rules.move import BEST_ENGINE, FEE, ROUNDS
from engine.state import Cube, Phase, Spot, State

LINK_INCOME = 1
"""For completing a link or claiming a route. It is first collected in the same turn."""

Forecast: TypeAlias = Mapping[Cube, list[int]]
"""For each cube that a rival means to take, how many moves the player has before then."""

_COLOURS = tuple(Colour)
_COST = itemgetter(0)


class Line(Struct, frozen=True):
    """A line of play: one player's pieces and money after some moves that are only imagined."""

    spots: tuple[Spot, ...]
    """The climbers, in the order of `Side`."""
    engine: int
    oxygen: int
    cash: int
    """May fall below zero while the turn's shares are yet to be counted."""
    income: int
    shares: int
    may_issue: bool
    may_improve: bool
    fee: int
    builds: int
    """How many are left."""
    built: tuple[Link, ...]
    """The links that this line builds, and the Summit routes that the player holds."""
    carried: tuple[Cube, ...] = ()
    has_action: bool = False
    """Whether this is a later turn, with an action that could yet bring oxygen or a cube."""
    moves: int = 0
    risk: float = 0
    before: "Line | None" = None
    climber: int = 0
    leg: Leg | None = None
    """The latest move, if a climber made it."""

    @property
    def ledger(self) -> Ledger:
        return Ledger(self.cash, self.income, self.shares, self.engine)

    @property
    def credit(self) -> int:
        return credit_left(self.shares) if self.may_issue else 0

    @property
    def spare_cash(self) -> int:
        """What could go on something else and still leave enough for expenses."""
        return min(self.cash, self.ledger.balance)

    @property
    def wealth(self) -> float:
        return self.cash * worth.DOLLAR + self.income * worth.INCOME - self.shares * worth.SHARE

    @property
    def peril(self) -> float:
        """The danger in running at a loss with few shares left to issue."""
        loss = max(self.shares + self.engine + FEE - self.income, 0)
        return loss * max(self.shares - worth.SAFE_SHARES, 0) * worth.PERIL

    def shares_needed(self, extra_spending: int = 0) -> int:
        cash, balance = self.cash - extra_spending, self.ledger.balance - extra_spending
        # A share adds a dollar to the expenses of the very turn that it is issued in.
        needed = max(0, ceil(-cash / SHARE_PRICE), ceil(-balance / (SHARE_PRICE - 1)))
        return min(needed, MOST_SHARES - self.shares)

    def passed(self) -> "Line":
        return replace(self, before=self, leg=None, moves=self.moves + 1)

    def improved(self) -> "Line":
        return replace(self.passed(), engine=self.engine + 1, may_improve=False)

    def next_turn(self) -> "Line":
        issued = self.shares_needed() if self.may_issue else 0
        shares = self.shares + issued
        ledger = Ledger(self.cash + issued * SHARE_PRICE, self.income, shares, self.engine)
        return replace(
            self,
            cash=ledger.cash,
            income=ledger.income,
            shares=shares,
            may_issue=True,
            may_improve=True,
            has_action=True,
            before=self,
            fee=FEE,
            # Builds to spare can go on track that a later turn needs.
            builds=BUILDS_PER_TURN + min(self.builds, BUILDS_PER_TURN),
        )

    def history(self) -> list["Line"]:
        """The start, then the line after each move. The close of a turn is not a move."""
        if not self.before:
            return [self]
        earlier = self.before.history()
        return [*earlier, self] if self.moves > self.before.moves else earlier


class Plan(NamedTuple):
    """The best line that a search found."""

    cost: float
    """In moves, so lower is better."""
    lines: list[Line]
    """The start, then the line after each move."""
    moves_this_turn: int
    finishes: bool

    @property
    def finishes_this_turn(self) -> bool:
        return self.finishes and self.lines[-1].moves <= self.moves_this_turn

    @property
    def first_move(self) -> Deliver | Plod | ImproveEngine | Pass:
        start, line, *_ = self.lines
        if line.engine > start.engine:
            return ImproveEngine()
        if not line.leg:
            return Pass()
        side, (colour, route, *_) = list(Side)[line.climber], line.leg
        return Deliver(side, colour, route) if colour else Plod(side, route[-1])

    @property
    def turn_end(self) -> Line:
        """The line after this turn's moves, before income and expenses."""
        return self.lines[: self.moves_this_turn + 1][-1]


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


class Skill(NamedTuple):
    """How well a computer plays."""

    turns_ahead: int
    """How many turns it plans move by move, counting this one."""
    breadth: int
    """How many lines of play it keeps in mind."""
    bias: float
    """The range, in moves, over which it misjudges a cube. Under 2, so no move seems free."""
    highest_bid: int
    weighs_actions: bool = True
    """Whether it selects the action that its plan needs, rather than by habit."""
    builds_for_income: bool = False
    """Whether it spends spare cash on links that it will not climb."""
    watches_rivals: bool = False
    """Whether it works out what the others mean to do."""


class Search(NamedTuple):
    """Keeps the few best lines after each move, and prices each in moves."""

    distances: Distances
    cubes: Mapping[Hex, Cubes]
    prices: Mapping[Link, int]
    forecast: Forecast
    skill: Skill

    def best_plan(self, start: Line, moves_this_turn: int) -> Plan:
        finishes: list[tuple[float, Line]] = []
        unfinished: list[tuple[float, Line]] = []
        lines, moves = [start], moves_this_turn
        for _ in range(self.skill.turns_ahead):
            lines, home = self._play_turn(lines, moves)
            # Nothing is gained by finishing with a move to spare.
            cost = moves - (worth.FINISH_NOW if moves == moves_this_turn else 0)
            finishes += [(cost + line.risk - line.next_turn().wealth, line) for line in home]
            ranked = ((self._cost(line.next_turn()), line) for line in lines)
            unfinished = sorted(ranked, key=_COST)[: self.skill.breadth]
            to_beat = min([worth.BANKRUPTCY, *map(_COST, finishes)])
            lines = [self._hurried(line.next_turn()) for each, line in unfinished if each < to_beat]
            if not lines:
                break
            moves += ROUNDS
        cost, line = min(finishes + unfinished, key=_COST)
        return Plan(cost, line.history(), moves_this_turn, finishes=self._is_home(line))

    def _play_turn(self, lines: list[Line], last_move: int) -> tuple[list[Line], list[Line]]:
        """The most promising ways to play a turn, and every way found to finish in it."""
        home: list[Line] = []
        for _ in range(lines[0].moves, last_move):
            following = [after for line in lines for after in self._moves(line)]
            home += filter(self._is_home, following)
            lines = self._most_promising(filterfalse(self._is_home, following))
        return lines, home

    def _hurried(self, line: Line) -> Line:
        """Charge a line for the moves to go: plans go wrong, so getting on sooner is better."""
        to_go, _ = self.distances.estimate(line.spots, line.engine)
        return replace(line, risk=line.risk + to_go * worth.HASTE)

    def _most_promising(self, lines: Iterable[Line]) -> list[Line]:
        """The best few lines, no two alike: twice the breadth, as accounts are yet to come."""
        best: dict[object, Line] = {}
        for line in sorted(lines, key=self._cost):
            best.setdefault((line.spots, line.engine, line.oxygen, line.may_improve), line)
            if len(best) == 2 * self.skill.breadth:
                break
        return list(best.values())

    def _moves(self, line: Line) -> Iterator[Line]:
        yield line.passed()
        if line.may_improve and line.engine < BEST_ENGINE:
            yield line.improved()
        leg_table, power = self.distances.leg_table, line.engine + line.oxygen + line.has_action
        for climber, (city, _) in enumerate(line.spots):
            legs = list(leg_table.plods[city])
            for colour in _COLOURS:
                if line.has_action or self._copies_left(line, (city, colour)) > 0:
                    legs += leg_table.deliveries[city, colour]
            for leg in legs:
                if leg.effort <= power and (after := self._climb(line, climber, leg)):
                    yield after

    def _climb(self, line: Line, climber: int, leg: Leg) -> Line | None:
        """The line after building what a leg lacks and taking it, if the player has the means."""
        builds, cash, income, built = line.builds, line.cash, line.income, line.built
        for link in leg.missing:
            if link not in built:
                builds -= self.distances.leg_table.builds[link]
                cash -= self.prices[link]
                income += LINK_INCOME
                built = (*built, link)
        if builds < 0:
            return None
        carried, risk, actions = line.carried, line.risk, int(line.has_action)
        oxygen = line.oxygen - max(leg.effort - line.engine, 0)
        if oxygen < 0:
            oxygen, risk, actions = 0, risk + worth.HOPED_OXYGEN, actions - 1
        if leg.colour:
            cube = leg.route[0], leg.colour
            carried = (*carried, cube)
            risk += self._risk(line, cube)
            actions -= self._copies_left(line, cube) <= 0
            cash -= line.fee
            income += len(leg.route) - 1
        if actions < 0 or cash + line.credit < 0:
            return None
        spots = list(line.spots)
        spots[climber] = self.distances.after(spots[climber], leg)
        return replace(
            line,
            spots=tuple(spots),
            oxygen=oxygen,
            cash=cash,
            income=income,
            builds=builds,
            built=built,
            carried=carried,
            has_action=actions > 0,
            moves=line.moves + 1,
            risk=risk,
            before=line,
            climber=climber,
            leg=leg,
        )

    def _copies_left(self, line: Line, cube: Cube) -> int:
        city, colour = cube
        return self.cubes[city].count(colour) - line.carried.count(cube)

    def _risk(self, line: Line, cube: Cube) -> float:
        """What it costs to count on a cube. Taking one that a rival counts on is a gain."""
        risk, copies = self.distances.delays[cube], self._copies_left(line, cube)
        if copies <= 0:
            return max(risk, worth.COMING_CUBE)
        if rivals := self.forecast.get(cube):
            if copies <= sum(moves <= line.moves for moves in rivals):
                return risk + worth.LOST_RACE
            if copies <= len(rivals):
                return risk - worth.WON_RACE
        return risk

    def _is_home(self, line: Line) -> bool:
        camps = self.distances.leg_table.board.base_camps
        (one, one_summited), (other, other_summited) = line.spots
        return one_summited and other_summited and one in camps and other in camps

    def _cost(self, line: Line) -> float:
        to_go, _ = self.distances.estimate(line.spots, line.engine)
        danger = line.risk + line.peril + (worth.BANKRUPTCY if line.income < 0 else 0)
        return line.moves + to_go + danger - line.wealth - line.oxygen * worth.OXYGEN
