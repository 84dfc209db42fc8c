"""A line of play: one player's pieces and money after some moves that are only imagined."""

from math import ceil
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from engine.base.finance import MOST_SHARES, SHARE_PRICE, Ledger
from engine.base.network import Link
from engine.computer import worth
from engine.computer.distances import Cube, Spot
from engine.computer.legs import Leg
from engine.rules.build import BUILDS_PER_TURN
from engine.rules.move import FEE

LINK_INCOME = 1
"""For completing a link or claiming a route. It is first collected in the same turn."""


class Line(Struct, frozen=True):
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
        return (MOST_SHARES - self.shares) * SHARE_PRICE if self.may_issue else 0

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
    def turn_end(self) -> Line:
        """The line after this turn's moves, before income and expenses."""
        return self.lines[: self.moves_this_turn + 1][-1]
