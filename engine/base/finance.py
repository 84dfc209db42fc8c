"""Shares, income, expenses and income reduction."""

from msgspec import Struct

SHARE_PRICE = 5
MOST_SHARES = 15

_REDUCTION_FROM = ((50, 10), (41, 8), (31, 6), (21, 4), (11, 2))


def credit_left(shares: int) -> int:
    """What somebody who has so many shares could still borrow."""
    return (MOST_SHARES - shares) * SHARE_PRICE


class Ledger(Struct, frozen=True):
    """One player's accounts for a turn, item by item."""

    cash_before: int
    collected: int
    shares: int
    engine: int

    @property
    def expenses(self) -> int:
        return self.shares + self.engine

    @property
    def balance(self) -> int:
        return self.cash_before + self.collected - self.expenses

    @property
    def cash(self) -> int:
        return max(self.balance, 0)

    @property
    def shortfall(self) -> int:
        return max(-self.balance, 0)

    @property
    def reduction(self) -> int:
        income = self.collected - self.shortfall
        return next((fall for least, fall in _REDUCTION_FROM if income >= least), 0)

    @property
    def income(self) -> int:
        return self.collected - self.shortfall - self.reduction

    @property
    def is_bankrupt(self) -> bool:
        return self.income < 0
