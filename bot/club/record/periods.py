"""The stretches of time that statistics can cover."""

from datetime import datetime, timedelta
from enum import StrEnum


class Period(StrEnum):
    WEEK = "week"
    MONTH = "month"
    YEAR = "year"
    ALL = "all time"

    @property
    def days(self) -> int | None:
        return {Period.WEEK: 7, Period.MONTH: 30, Period.YEAR: 365}.get(self)

    def start(self, now: datetime) -> datetime | None:
        return now - timedelta(days=self.days) if self.days else None
