"""How far everyone has to go."""

from collections.abc import Sequence

from bot.table.messages.spans import Name, Words, lines
from engine import State, standings


def race_report(state: State, names: Sequence[Name], reader: int | None) -> Words:
    """It searches the position, so keep it off the event loop."""
    return lines((names[each.seat], f": score {each.score.total}") for each in standings(state))
