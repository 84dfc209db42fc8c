"""Completing a move while it is being typed."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain

from engine.actions import Build, Lay, Move
from engine.base.refusals import IllegalAction
from engine.choices import offers
from engine.game import legal_moves
from engine.notation.describing import spelled
from engine.notation.loose.legality import is_legal
from engine.notation.loose.likely import likely_moves
from engine.notation.loose.reading import read_typed
from engine.notation.loose.words import words_of
from engine.notation.writing import notate
from engine.rules.paths import as_paths
from engine.state import Phase, State
from engine.text import matches

_WITH_A_NUMBER = ("shares", "bid")
_LONGEST_SEARCH = 300
_LONGEST_NAME = 40


def suggest(state: State, verb: str, typed: str) -> Iterator[Move]:
    """The legal moves that fit what was typed after a verb, or of any verb if it is empty.

    The best come first. Each is searched for as it is taken, so this is not for an event loop.
    """
    if len(typed) > _LONGEST_SEARCH:
        return
    seen: set[Move] = set()
    for move in _fitting(state, verb, typed):
        if move not in seen and notate(move).startswith(verb):
            seen.add(move)
            yield move


def _fitting(state: State, verb: str, typed: str) -> Iterator[Move]:
    """What the text means already, then what it begins, or failing those what it is near."""
    text = f"{verb} {typed}"
    candidates: Iterable[Move] = offers(state).moves
    texts = [text] if typed.strip() else []
    if state.phase is Phase.BUILD and verb in ("build", ""):
        candidates = chain(candidates, _single_tiles(state))
        texts += _one_hex_further(state, text)
    begun = (m for m in candidates if matches(typed, f"{spelled(state, m)} {notate(m)}"))
    found = chain(_read(state, texts), begun)
    if first := next(found, None):
        yield first
        yield from found
    elif verb not in _WITH_A_NUMBER:
        yield from likely_moves(text, state)


def _read(state: State, texts: list[str]) -> Iterator[Move]:
    for text in texts:
        with suppress(IllegalAction):
            if is_legal(state, move := read_typed(text, state)):
                yield move


def _one_hex_further(state: State, text: str) -> list[str]:
    words = words_of(text[-_LONGEST_NAME:], state.board)
    ends = [place for word in words[-1:] for place in word.places]
    onward = state.board.grid.neighbours[ends[0]] if len(ends) == 1 else ()
    return [f"{text} {place}" for place in onward if place]


def _single_tiles(state: State) -> Iterator[Build]:
    return (as_paths(state, lay) for lay in legal_moves(state) if isinstance(lay, Lay))
