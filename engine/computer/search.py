"""A beam search over one player's next few turns, as if nobody else were moving."""

from collections.abc import Iterator, Mapping
from math import ceil
from operator import attrgetter
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from engine.base.finance import MOST_SHARES, SHARE_PRICE, Ledger
from engine.base.goods import Cubes
from engine.base.hexes import Hex
from engine.base.network import Link
from engine.computer import worth
from engine.computer.atlas import Leg
from engine.computer.guide import Cube, Guide, Spot
from engine.computer.levels import Skill
from engine.rules.build import BUILDS_PER_TURN
from engine.rules.move import BEST_ENGINE, FEE, ROUNDS


class Line(Struct, frozen=True):
    """Where a line of play leaves the player."""

    spots: tuple[Spot, ...]
    engine: int
    oxygen: int
    cash: int
    """Below zero while the turn's shares are yet to be counted."""
    income: int
    shares: int
    may_issue: bool
    may_improve: bool
    fee: int
    builds: int
    built: tuple[Link, ...]
    carried: tuple[Cube, ...] = ()
    spent: float = 0
    """The moves made, and the risks run in making them."""
    before: "Line | None" = None
    climber: int = 0
    leg: Leg | None = None

    @property
    def ledger(self) -> Ledger:
        return Ledger(self.cash, self.income, self.shares, self.engine)

    @property
    def spare_cash(self) -> int:
        """What could go on something else and still leave enough for expenses."""
        return min(self.cash, self.ledger.balance)

    def shares_needed(self, extra_spending: int = 0) -> int:
        cash, balance = self.cash - extra_spending, self.ledger.balance - extra_spending
        # A share adds a dollar to the expenses of the very turn that it is issued in.
        needed = max(0, ceil(-cash / SHARE_PRICE), ceil(-balance / (SHARE_PRICE - 1)))
        return min(needed, MOST_SHARES - self.shares)


class Plan(NamedTuple):
    cost: float
    lines: list[Line]
    """The start, then the line after each move."""
    moves_this_turn: int

    @property
    def turn_end(self) -> Line:
        """The line after this turn's moves, before income and expenses."""
        return self.lines[: self.moves_this_turn + 1][-1]


class Search(NamedTuple):
    guide: Guide
    cubes: Mapping[Hex, Cubes]
    prices: Mapping[Link, int]
    skill: Skill

    def best_plan(self, start: Line, moves_this_turn: int) -> Plan:
        beam, finishes = [start], list[tuple[float, Line]]()
        for turn in range(self.skill.turns_ahead):
            for moves_left in reversed(range(ROUNDS if turn else moves_this_turn)):
                lines = [after for line in beam for after in self._moves(line, turn)]
                # Nothing is gained by finishing with a move to spare.
                finishes += [
                    (self._final_cost(line) + moves_left, line)
                    for line in lines
                    if self._is_home(line)
                ]
                beam = self._best(lines, closing=not moves_left)
            if finishes:
                break
            ends, beam = beam, [_next_turn(line) for line in beam]
        cost, line = min(
            finishes or zip(map(self._cost, beam), ends, strict=True), key=lambda end: end[0]
        )
        return Plan(cost, _history(line), moves_this_turn)

    def _best(self, lines: list[Line], *, closing: bool) -> list[Line]:
        """The most promising lines, with no two alike."""
        lines.sort(key=self._cost)
        likeness = attrgetter("spots", "engine", "oxygen", "may_improve")
        best: dict[object, Line] = {}
        for line in lines:
            best.setdefault(likeness(line), line)
            if len(best) >= self.skill.breadth * (2 if closing else 1):
                break
        if not closing:
            return list(best.values())
        closed = sorted(best.values(), key=lambda line: self._cost(_next_turn(line)))
        return closed[: self.skill.breadth]

    def _moves(self, line: Line, turn: int) -> Iterator[Line]:
        idle = replace(line, before=line, leg=None, spent=line.spent + 1)
        yield idle
        if line.may_improve and line.engine < BEST_ENGINE:
            yield replace(idle, engine=line.engine + 1, may_improve=False)
        atlas, power = self.guide.atlas, line.engine + line.oxygen
        for climber, (city, _) in enumerate(line.spots):
            legs = list(atlas.plods[city])
            for colour in dict.fromkeys(self.cubes[city]):
                if self.cubes[city].count(colour) > line.carried.count((city, colour)):
                    legs += atlas.deliveries[city, colour]
            for leg in legs:
                if leg.effort <= power and (after := self._climb(line, climber, leg)):
                    yield after

    def _climb(self, line: Line, climber: int, leg: Leg) -> Line | None:
        """The line after building what a leg lacks and taking it, if the player has the means."""
        builds, cash, income, built = line.builds, line.cash, line.income, line.built
        for link in leg.missing:
            if link not in built:
                builds -= self.guide.atlas.builds[link]
                cash -= self.prices[link]
                income += 1
                built = (*built, link)
        if builds < 0:
            return None
        carried, spent = line.carried, line.spent + 1
        if leg.colour:
            cube = leg.route[0], leg.colour
            carried, spent = (*carried, cube), spent + self.guide.delays[cube]
            cash -= line.fee
            income += len(leg.route) - 1
        if cash < 0 and not (line.may_issue and -cash <= (MOST_SHARES - line.shares) * SHARE_PRICE):
            return None
        spots = list(line.spots)
        spots[climber] = self.guide.after(spots[climber], leg)
        return replace(
            line,
            spots=tuple(spots),
            oxygen=line.oxygen - max(leg.effort - line.engine, 0),
            cash=cash,
            income=income,
            builds=builds,
            built=built,
            carried=carried,
            spent=spent,
            before=line,
            climber=climber,
            leg=leg,
        )

    def _is_home(self, line: Line) -> bool:
        camps = self.guide.atlas.board.base_camps
        (one, one_summited), (other, other_summited) = line.spots
        return one_summited and other_summited and one in camps and other in camps

    def _cost(self, line: Line) -> float:
        to_go, _ = self.guide.estimate(line.spots, line.engine)
        ruin = worth.BANKRUPTCY if line.income < 0 else 0
        return line.spent + to_go + ruin - _wealth(line) - line.oxygen * worth.OXYGEN

    def _final_cost(self, line: Line) -> float:
        return line.spent - _wealth(_next_turn(line))


def _wealth(line: Line) -> float:
    debt = line.shares * (worth.SHARE + line.shares * worth.DEBT)
    return line.cash * worth.DOLLAR + line.income * worth.INCOME - debt


def _next_turn(line: Line) -> Line:
    issued = line.shares_needed() if line.may_issue else 0
    shares = line.shares + issued
    ledger = Ledger(line.cash + issued * SHARE_PRICE, line.income, shares, line.engine)
    return replace(
        line,
        cash=ledger.cash,
        income=ledger.income,
        shares=shares,
        may_issue=True,
        may_improve=True,
        fee=FEE,
        # Builds to spare can go on track that a later turn needs.
        builds=BUILDS_PER_TURN + min(line.builds, BUILDS_PER_TURN),
        spent=line.spent + (worth.BANKRUPTCY if ledger.is_bankrupt else 0),
    )


def _history(line: Line) -> list[Line]:
    return [*_history(line.before), line] if line.before else [line]
