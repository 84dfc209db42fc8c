"""How well each level plays."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple


class Level(StrEnum):
    EASY = "easy"
    NORMAL = "normal"
    HARD = "hard"
    EXPERT = "expert"


class Skill(NamedTuple):
    turns_ahead: int
    """How many turns it plans move by move, counting this one."""
    breadth: int
    """How many lines of play it keeps in mind."""
    whim: float
    """The range, in moves, over which it misjudges a cube. Under 2, so no move seems free."""
    highest_bid: int
    weighs_actions: bool = True
    """Whether it selects the action that its plan needs, rather than by habit."""
    builds_for_income: bool = False
    """Whether it spends spare cash on links that it will not climb."""
    watches_rivals: bool = False
    """Whether it works out what the others mean to do."""


SKILLS: Mapping[Level, Skill] = {
    Level.EASY: Skill(turns_ahead=1, breadth=1, whim=1.4, highest_bid=0, weighs_actions=False),
    Level.NORMAL: Skill(turns_ahead=1, breadth=2, whim=0.6, highest_bid=1),
    Level.HARD: Skill(
        turns_ahead=3,
        breadth=6,
        whim=0.02,
        highest_bid=4,
        watches_rivals=True,
        builds_for_income=True,
    ),
}
