"""How well each level plays."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple


class Level(StrEnum):
    EASY = "easy"
    NORMAL = "normal"
    HARD = "hard"


class Skill(NamedTuple):
    turns_ahead: int
    """How many turns it plans move by move, counting this one."""
    breadth: int
    """How many lines of play it keeps in mind."""
    whim: float
    """The most, in moves, by which it misjudges a cube."""
    highest_bid: int
    watches_rivals: bool = False
    """Whether it works out what the others mean to do."""


SKILLS: Mapping[Level, Skill] = {
    Level.EASY: Skill(turns_ahead=1, breadth=1, whim=1.5, highest_bid=0),
    Level.NORMAL: Skill(turns_ahead=2, breadth=3, whim=0.1, highest_bid=1),
    Level.HARD: Skill(turns_ahead=5, breadth=12, whim=0.02, highest_bid=4, watches_rivals=True),
}
