"""Naming a move in words that can be typed back.

A chat client may send a suggestion's label in place of its value, perhaps long after it was
offered. So a label fits without clipping, and says all that tells its move from any other.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress

from engine.actions import Build, Deliver, Move
from engine.base.hexes import Hex
from engine.base.refusals import IllegalAction
from engine.notation.codes import code_for
from engine.notation.describing import delivery_terms, describe, feat, spelled
from engine.notation.loose.reading import read_typed
from engine.notation.writing import notate
from engine.state import State
from engine.text import clipped


def label_for(state: State, move: Move, verb: str = "", length: int = 100) -> str:
    """The fullest wording that fits and that, typed after the verb, is read as this move."""
    for wording in _wordings(state, move):
        with suppress(IllegalAction):
            if len(wording) <= length and read_typed(f"{verb} {wording}", state) == move:
                return wording
    code = code_for(state, move)
    if not code.startswith("~"):
        return code.removeprefix(verb).strip()
    return f"{clipped(describe(state, move), length - len(code) - 1)} {code}"


def _wordings(state: State, move: Move) -> Iterator[str]:
    name, description = state.board.name_of, describe(state, move)
    if isinstance(move, Deliver):
        yield _delivery(state, move, ends=name, between=name)
        yield _delivery(state, move, ends=name, between=str)
        yield _delivery(state, move, ends=str, between=str)
    elif isinstance(move, Build):
        yield description
        yield f"{notate(move).removeprefix('build ')}: {description.rpartition(': ')[2]}"
    else:
        yield description
        yield spelled(state, move)


def _delivery(
    state: State, move: Deliver, ends: Callable[[Hex], str], between: Callable[[Hex], str]
) -> str:
    start, *cities, end = move.route
    via = f" via {', '.join(map(between, cities))}" if cities else ""
    journey = f"{move.colour} from {ends(start)} to {ends(end)}{via}"
    who = f"{move.climber.title()}{feat(state, move)}"
    return f"{who}: {journey}: {delivery_terms(state, move.route)}"
