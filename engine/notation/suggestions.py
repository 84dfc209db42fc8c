"""Completing a move or a plan while it is typed, and guessing at one that could not be read."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, islice

from engine.actions import Build, Claim, Deliver, Lay, Move, Pass, Plod
from engine.analysis.links import Way, cheapest_ways
from engine.analysis.offers import best_route, in_turns, offers, unique
from engine.analysis.rehearsal import is_legal, next_turn_with, rehearse, skip_to
from engine.base.hexes import Hex
from engine.base.refusals import IllegalAction
from engine.game import legal_moves
from engine.notation.exact import notate
from engine.notation.intents import clauses, intents_of
from engine.notation.labels import spelled
from engine.notation.planned_builds import LIMIT, read_builds
from engine.notation.plans import Step, read_queue
from engine.notation.reading import moves_near, read_move
from engine.notation.vocabulary import Doubt, Pause, kinds_now
from engine.notation.words import Word, require_short, respelled, words_of
from engine.rules.build import BUILDS_PER_TURN, LATE_CLAIM_COST, TILE_COST
from engine.rules.tiles import as_paths
from engine.state import Phase, State
from engine.text import matches

_WITH_A_NUMBER = ("shares", "bid")
_LONGEST_SEARCH = 300
_LONGEST_NAME = 40

MOST_OFFERED = 5
_MOST_WORDS = 40
_MOST_PIECES = 4
_MOST_READINGS = 4

_ENOUGH_CASH = BUILDS_PER_TURN * LATE_CLAIM_COST
_MOST_TRIED = 40
_JOINT = re.compile(r"(?:\s*(?:[;,]|\b(?:or|else|otherwise|then|and)\b))+\s*", re.IGNORECASE)
_FALLING_BACK = re.compile("or|else|otherwise", re.IGNORECASE)


def suggest(state: State, verb: str, typed: str) -> Iterator[Move]:
    """The legal moves that fit what was typed after a verb, or of any verb if it is empty.

    The best come first. Each is searched for as it is taken, so this is not for an event loop.
    """
    if len(typed) > _LONGEST_SEARCH:
        return
    yield from unique(
        move for move in _fitting(state, verb, typed) if notate(move).startswith(verb)
    )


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
            if is_legal(state, move := read_move(text, state)):
                yield move


def _one_hex_further(state: State, text: str) -> list[str]:
    words = words_of(text[-_LONGEST_NAME:], state.board)
    ends = [place for word in words[-1:] for place in word.places]
    onward = state.board.exits[ends[0]] if len(ends) == 1 else ()
    return [f"{text} {place}" for place in onward if place]


def _single_tiles(state: State) -> Iterator[Build]:
    return (as_paths(state, lay) for lay in legal_moves(state) if isinstance(lay, Lay))


def likely_moves(text: str, state: State) -> list[Move]:
    """The legal moves that a text may have meant, likeliest first. Not for an event loop."""
    ways = cheapest_ways(state) if state.phase is Phase.BUILD else []
    words: list[Word] = []
    with suppress(IllegalAction):
        require_short(text)
        words = words_of(text, state.board)[:_MOST_WORDS]
    if any(word.doubt is Doubt.NEGATION for word in words):
        words = []
    spellings = ([word] if word.is_known else respelled(word, state.board) for word in words)
    words = list(chain.from_iterable(spellings))
    telling = [word for word in words if word.is_telling]
    attempts = (
        [[word for word in words if not word.doubt]],
        clauses(words, at=(*Doubt, *Pause)),
        ([word] for word in dict.fromkeys(telling)),
    )
    for pieces in attempts:
        worthwhile = (piece for piece in pieces if any(word.is_telling for word in piece))
        near = (_near(state, piece, ways) for piece in islice(worthwhile, _MOST_PIECES))
        if votes := Counter(in_turns(near)):
            return [move for move, _ in votes.most_common(MOST_OFFERED)]
    return _near(state, [], ways)[:MOST_OFFERED]


def _near(state: State, words: Sequence[Word], ways: list[Way]) -> list[Move]:
    intents = intents_of(words, kinds_now(state))
    pointed = [each for each in intents if each.is_enough or each.places]
    for group in (pointed, intents):
        found = in_turns(moves_near(state, intent, ways) for intent in group[:_MOST_READINGS])
        if moves := list(dict.fromkeys(found)):
            return moves
    return []


def foreseen(state: State, seat: int, phase: Phase, plan: Mapping[Phase, Sequence[str]]) -> State:
    """The position in Build or Move after a seat's planned steps, if the others stand still.

    Shares and income may yet come, so money is no object. Nobody is due if no move is left.
    """
    turns = {each: next_turn_with(state, seat, each) for each in (Phase.BUILD, phase)}
    for each in (each for each, turn in turns.items() if turn == turns[phase]):
        state = skip_to(state, seat, each)
        state = state.with_player(seat, cash=max(state.player.cash, _ENOUGH_CASH))
        for text in plan.get(each, ()):
            state = _after(state, Step.stored_as(text))
    return state


def _after(state: State, step: Step) -> State:
    for move in _meant(state, step):
        with suppress(IllegalAction):
            return rehearse(state, move).state if move else state
    return state


def _meant(state: State, step: Step) -> Iterator[Move | None]:
    """The move of each alternative that can be read now, or None for one that builds nothing."""
    for alternative in step.alternatives if state.due is not None else ():
        with suppress(IllegalAction):
            is_idle = alternative.is_declining and state.phase is Phase.BUILD
            yield None if is_idle else alternative.move_in(state)


def suggest_plan(
    state: State, seat: int, phase: Phase, typed: str, builds: Sequence[str], length: int
) -> Iterator[str]:
    """Ways to complete the last alternative that is being typed, each with all that came before.

    Moves may use the track of the planned `builds`. Every text can be saved as it stands.
    """

    def read(text: str) -> list[str]:
        with suppress(IllegalAction):
            return (read_builds if phase is Phase.BUILD else read_queue)(text, state, seat)
        return []

    joints = reversed(list(_JOINT.finditer(LIMIT.sub(lambda found: "$" * len(found[0]), typed))))
    joint = next((each for each in joints if read(typed[: each.start()])), None)
    head, tail, earlier, failing = "", typed, [], Step(())
    if joint:
        head, tail = f"{typed[: joint.end()].rstrip()} ", typed[joint.end() :]
        earlier = read(typed[: joint.start()])
        if _FALLING_BACK.search(joint[0]):
            failing = Step.stored_as(earlier.pop())
    ahead = foreseen(state, seat, phase, {Phase.BUILD: builds, phase: earlier})
    limit = f" {found[0]}" if (found := LIMIT.search(tail)) else ""

    def completions() -> Iterator[str]:
        if read(typed):  # It may rest on track or cubes that are yet to come.
            yield typed.strip()
            if phase is Phase.BUILD and tail and not limit:
                yield from (f"{typed.strip()} up to ${n * TILE_COST}" for n in (1, 2))
        moves = suggest(ahead, "", LIMIT.sub("", tail).strip()) if ahead.due is not None else ()
        tried = set(_meant(ahead, failing))
        for move in islice((move for move in moves if move not in tried), _MOST_TRIED):
            named = head + _wording(ahead, move, state.board.name_of) + limit
            if read(named) == read(head + _wording(ahead, move, str) + limit):
                yield named

    seen: set[tuple[str, ...]] = {()}
    for text in completions():
        if len(text) <= length and (steps := tuple(read(text))) not in seen:
            seen.add(steps)
            yield text


def _wording(state: State, move: Move, name: Callable[[Hex], str]) -> str:
    """A move for a plan, with so little detail that it still fits when the board has changed."""
    match move:
        case Build(((one, *_, other), *_)) if move in offers(state).moves:
            return f"{name(one)} to {name(other)}"
        case Build(paths):
            return "; ".join(" ".join(map(name, path)) for path in paths)
        case Claim(side):
            return f"claim {side.title()}"
        case Deliver(side, colour, route) if move == _best_like(state, move):
            return f"deliver {side.title()} {colour} to {name(route[-1])}"
        case Deliver(side, colour, route):
            return f"deliver {side.title()} {colour} {' '.join(map(name, route))}"
        case Plod(side, city):
            return f"plod {side.title()} to {name(city)}"
        case Pass() if state.phase is Phase.BUILD:
            return "finish building"
    return notate(move)


def _best_like(state: State, move: Deliver) -> Deliver:
    journey = move.climber, move.colour, move.route[-1]
    deliveries = (each for each in offers(state).moves if isinstance(each, Deliver))
    alike = [each for each in deliveries if (each.climber, each.colour, each.route[-1]) == journey]
    return best_route(state, alike or [move])
