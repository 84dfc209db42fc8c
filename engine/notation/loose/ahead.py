"""Telling which phase a text is meant for, when it may run ahead of the game."""

from engine.notation.loose.intents import intents_of
from engine.notation.loose.senses import ANY, IN_PHASE, Kind, kinds_now
from engine.notation.loose.words import words_of
from engine.notation.strict.reading import require_short
from engine.state import Phase, State

_ONE_PLACE = Kind.CLIMBER | Kind.RESUPPLY


def phases_meant(text: str, state: State) -> list[Phase]:
    """The later phases that it could be a move of. Empty if it could be one now."""
    require_short(text)
    if state.due is None:
        return []
    intents = [
        intent
        for intent in intents_of(words_of(text, state.board), ANY)
        if intent.is_enough and not (intent.kind in _ONE_PLACE and intent.places[1:])
    ]
    kinds = [each.kind for each in intents if each.is_said] or [each.kind for each in intents]
    if any(kind in kinds_now(state) for kind in kinds):
        return []
    phases = (phase for phase, its in IN_PHASE.items() if any(kind in its for kind in kinds))
    return [phase for phase in phases if phase is not Phase.CLIMBERS or not state.player.climbers]
