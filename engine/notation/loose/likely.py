"""The legal moves to offer for a text that could not be played as it stood."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain, islice, zip_longest

from engine.actions import Move
from engine.base.refusals import IllegalAction
from engine.notation.loose.intents import clauses, intents_of
from engine.notation.loose.matching import moves_near
from engine.notation.loose.senses import Doubt, Pause, kinds_now
from engine.notation.loose.words import Word, respelled, words_of
from engine.notation.strict.reading import require_short
from engine.state import Phase, State
from engine.ways import Way, cheapest_ways

MOST_OFFERED = 5
_MOST_WORDS = 40
_MOST_PIECES = 4
_MOST_READINGS = 4


def likely_moves(text: str, state: State) -> list[Move]:
    """The likeliest first. This searches the position, so it is not for the event loop."""
    ways = cheapest_ways(state) if state.phase is Phase.BUILD else []
    words: list[Word] = []
    with suppress(IllegalAction):
        require_short(text)
        words = words_of(text, state.board)[:_MOST_WORDS]
    if any(word.doubt is Doubt.NEGATION for word in words):
        words = []
    words = [mended for word in words for mended in _mended(word, state)]
    telling = [word for word in words if word.is_telling]
    attempts = (
        [[word for word in words if not word.doubt]],
        clauses(words, at=(*Doubt, *Pause)),
        ([word] for word in dict.fromkeys(telling)),
    )
    for pieces in attempts:
        worthwhile = (piece for piece in pieces if any(word.is_telling for word in piece))
        near = (_near(state, piece, ways) for piece in islice(worthwhile, _MOST_PIECES))
        if votes := Counter(_in_turns(near)):
            return [move for move, _ in votes.most_common(MOST_OFFERED)]
    return _near(state, [], ways)[:MOST_OFFERED]


def _mended(word: Word, state: State) -> list[Word]:
    return [word] if word.is_known else respelled(word, state.board)


def _near(state: State, words: Sequence[Word], ways: list[Way]) -> list[Move]:
    intents = intents_of(words, kinds_now(state))
    pointed = [each for each in intents if each.is_enough or each.places]
    for group in (pointed, intents):
        found = _in_turns(moves_near(state, intent, ways) for intent in group[:_MOST_READINGS])
        if moves := list(dict.fromkeys(found)):
            return moves
    return []


def _in_turns(lists: Iterable[list[Move]]) -> list[Move]:
    """The first of each, then the second of each, so that a long list crowds out no other."""
    return [move for move in chain.from_iterable(zip_longest(*lists)) if move is not None]
