"""Commands in the strict notation, which may be shorter than plain words allow: "a o", "e"."""

from collections.abc import Sequence
from contextlib import suppress

from engine.actions import Deliver, Move
from engine.base.goods import Colour
from engine.base.refusals import IllegalAction
from engine.board import Side
from engine.notation.loose.climb_matching import searched_deliveries
from engine.notation.loose.intents import Intent
from engine.notation.loose.legality import is_legal
from engine.notation.loose.senses import Kind, Role
from engine.notation.loose.words import Word
from engine.notation.names import unclear
from engine.notation.strict.reading import parse_with
from engine.state import State


def commanded(text: str, words: Sequence[Word], state: State) -> Move | None:
    """The legal move that `parse_action` reads, unless a word casts doubt on it."""
    if any(word.doubt for word in words) or _stops_short(words):
        return None
    with suppress(IllegalAction):
        action = parse_with(_bounded_search, text, state)
        if isinstance(action, Move) and is_legal(state, action):
            return action
    return None


def _stops_short(words: Sequence[Word]) -> bool:
    """A command ends at its last place, which "red from Icefall" says that it must not."""
    last = max((index for index, word in enumerate(words) if word.places), default=0)
    return last > 0 and words[last - 1].is_one_of((Role.FROM, Role.VIA))


def _bounded_search(state: State, sides: list[Side], colour: Colour) -> list[Deliver]:
    side = sides[0] if len(sides) == 1 else None
    moves, is_complete = searched_deliveries(state, Intent(Kind.DELIVER, colour=colour, side=side))
    if not is_complete:
        raise unclear("There are too many routes to tell.")
    return [move for move in moves if is_legal(state, move)]
