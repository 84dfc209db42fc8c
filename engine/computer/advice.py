"""What a computer player answers."""

from typing import NamedTuple

from engine.actions import Move


class Advice(NamedTuple):
    move: Move
    reason: str
    """One sentence of plain text, fit to show to a person as a hint."""
