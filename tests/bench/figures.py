"""Timing, and reporting what was timed."""

from math import ceil
from time import perf_counter
from typing import NamedTuple


class Figure(NamedTuple):
    work: str
    value: float
    unit: str
    at_most: float | None = None
    at_least: float | None = None

    def __str__(self):
        line = f"{self.work}: {self.value:,.{0 if self.value >= 100 else 2}f} {self.unit}"
        if self.at_most is not None:
            return f"{line} (at most {self.at_most:,}: {_verdict(self.value <= self.at_most)})"
        if self.at_least is not None:
            return f"{line} (at least {self.at_least:,}: {_verdict(self.value >= self.at_least)})"
        return line


def _verdict(is_met):
    return "met" if is_met else "MISSED"


def percentile(values, percent):
    """By nearest rank, so it is always a value that was seen."""
    return sorted(values)[ceil(len(values) * percent / 100) - 1]


def milliseconds(work, *arguments):
    start = perf_counter()
    work(*arguments)
    return (perf_counter() - start) * 1000


async def milliseconds_awaiting(work):
    start = perf_counter()
    await work
    return (perf_counter() - start) * 1000
