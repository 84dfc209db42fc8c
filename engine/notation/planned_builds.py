"""Reading the builds that a player plans, in the same words as a build made now.

What they will cost depends on track to come, but some track can never be laid.
"""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise

from engine.analysis.rehearsal import skip_to
from engine.base.hexes import Hex
from engine.base.refusals import IllegalAction, Rule, unclear
from engine.base.track import link_between
from engine.board import Board, Side
from engine.notation.intents import Intent, clauses, in_travel_order, intents_of
from engine.notation.plans import (
    PASS,
    SKIP,
    Alternative,
    Step,
    figures_written,
    region,
    route_written,
    steps_in,
)
from engine.notation.reading import require_plain, routes_named
from engine.notation.vocabulary import ANY, IN_PHASE, NUMBER_WORDS, Figure, Kind, Pause, Role, Sense
from engine.notation.words import Word, require_short, says_little, words_of
from engine.rules.build import TILE_COST, builds_left, claim_cost
from engine.rules.tiles import require_no_wall
from engine.state import Phase, State
from engine.text import counted, listed

_HOW = 'Plan builds like this: "Khumbu Icefall up to $6 else claim Nepal, then Icefall Cwm".'
_SKIPPING = {"skip", "nothing", "none"}
_MOST_WORDS = 160
_MOST_PAUSES = 12

_AMOUNT = rf"\$?\s?\b([0-9]{{1,9}}|{'|'.join(NUMBER_WORDS)})\b(?:\s?(?:\$|dollars?\b|bucks?\b))?"
_AT_MOST = r"at most|max(?:imum)?|tops"
_BEFORE = rf"{_AT_MOST}|up ?to|not? more than|(?:price )?limit|within"
LIMIT = re.compile(
    rf"(?:\b(?:for|paying|costing|with|at)(?: a)? )?"
    rf"(?:(?:\b(?:{_BEFORE})|<=|≤)(?: of|:)?\s?{_AMOUNT}|{_AMOUNT} (?:{_AT_MOST}|or less)\b)",
    re.IGNORECASE,
)


def read_builds(text: str, state: State, seat: int, after: Sequence[str] = ()) -> list[str]:
    """The builds planned so far, and then these, each as a `Step` is stored."""
    require_short(text)
    ahead, words = skip_to(state, seat, Phase.BUILD), list(_words(text, state.board))
    if len(words) > _MOST_WORDS:
        raise unclear("That is too long for a plan. A city's hex is shorter than its name.")
    steps = steps_in(words, partial(_listed, ahead), [*map(Step.stored_as, after)])
    if text.strip("; ") and not steps:
        raise unclear(_HOW)
    _require_room(ahead, steps)
    return list(map(str, steps))


def _words(text: str, board: Board) -> Iterator[Word]:
    """The words of a plan, with a limit such as "up to $6" as one word that states a price."""
    start = 0
    for found in LIMIT.finditer(text):
        amount = (found[1] or found[2]).casefold()
        dollars = int(amount) if amount.isdecimal() else NUMBER_WORDS.get(amount, 0)
        yield from words_of(text[start : found.start()], board)
        yield Word(found[0], (Sense(ANY, slot=Figure.DOLLARS, value=dollars),))
        start = found.end()
    yield from words_of(text[start:], board)


def _listed(state: State, words: list[Word]) -> list[Alternative]:
    require_plain(words, state.board, IN_PHASE[Phase.BUILD], _HOW)
    alternatives: list[Alternative] = []
    for sentence in clauses(words, at=(Pause.THEN,)):
        parts = clauses(sentence, at=(Pause.STOP,))
        builds = (build for part in parts for build in _builds_in(state.board, part))
        alternatives += _with_shared_tiles_joined(state.board, [_planned(state, b) for b in builds])
    return alternatives


def _reading(words: list[Word]) -> Intent | None:
    if says_little(words):
        return None
    intents = (each for each in intents_of(words, IN_PHASE[Phase.BUILD]) if each.is_enough)
    return next(intents, None)


def _builds_in(board: Board, words: list[Word]) -> Iterator[list[Word]]:
    """One build, or several with a comma or "and" between them."""
    pauses = [i for i, word in enumerate(words) if word.is_one_of((Pause.COMMA, Pause.AND))]
    start = 0
    for index in pauses[:_MOST_PAUSES]:
        first, rest = _reading(words[start:index]), words[index + 1 :]
        if first and _is_whole(first) and _begins_a_build(board, rest):
            yield words[start:index]
            start = index + 1
    if any(word.is_telling or _is_a_figure(word) for word in words[start:]):
        yield words[start:]


def _is_a_figure(word: Word) -> bool:
    return any(isinstance(sense.slot, Figure) for sense in word.senses)


def _is_whole(intent: Intent) -> bool:
    """Whether a build ends here, rather than being a list of places with commas between."""
    return all(each.pause is not Pause.COMMA or each.role for each in intent.places[1:])


def _begins_a_build(board: Board, words: list[Word]) -> bool:
    if not words or _is_a_figure(words[0]):  # It belongs to the build before it.
        return False
    ends = [i for i, word in enumerate(words) if word.is_one_of((Pause.COMMA, Pause.AND))]
    readings = (_reading(words[:end]) for end in (*ends[:2], len(words)))
    intent = next(filter(None, readings), None)
    if intent is None or intent.kind is not Kind.BUILD:
        return intent is not None
    first = intent.places[0]
    return first.role in (None, Role.FROM) and first.hexes[0] in board.city_at


def _planned(state: State, words: list[Word]) -> Alternative:
    intent = _reading(words)
    if intent is None:
        raise unclear(_HOW)
    if intent.kind is Kind.FINISH:
        return Alternative(SKIP if any(w.text.casefold() in _SKIPPING for w in words) else PASS)
    limit = intent.figures.pop(Figure.DOLLARS, None)
    text, least = _claim(state, intent) if intent.kind is Kind.CLAIM else _track(state, intent)
    if limit is not None and limit < least:
        raise IllegalAction(f"That costs at least ${least}, so raise its limit.", Rule.BUILDING)
    return Alternative(" ".join((text, *figures_written(intent))), limit)


def _claim(state: State, intent: Intent) -> tuple[str, int]:
    """A claim in its plain form, and the least that it can cost."""
    sides = routes_named(state.board, intent)
    unclaimed = [side for side in sides if side not in state.player.claims]
    if sides and not unclaimed:
        claimed = listed(f"the {side.title()} route" for side in sides)
        raise IllegalAction(f"You have already claimed {claimed}.", Rule.SUMMIT)
    if len(unclaimed) != 1:
        raise unclear('Say which Summit route: "claim Nepal" or "claim Tibet".')
    return f"claim {unclaimed[0]}", claim_cost(state, unclaimed[0])


def _track(state: State, intent: Intent) -> tuple[str, int]:
    """Track in its plain form, and the least that it can cost."""
    board, mentions = state.board, in_travel_order(intent.places, names_its_start=True)
    places = [mention.place(board) for mention in mentions]
    may_have_gaps = any(m.role is Role.VIA and m.hexes[0] not in board.city_at for m in mentions)
    if all(mention.role is not Role.VIA for mention in mentions):
        for mention, place in zip(mentions[2:], places[2:], strict=True):
            if mention.pause is Pause.AND and not mention.role and place in board.city_at:
                raise unclear(f"Which city is {board.name_of(place)} to be linked to?")
    _require_ground(board, places)
    _require_new_links(state, places)
    is_unbroken = all(other in board.grid.neighbours[one] for one, other in pairwise(places))
    if (is_unbroken or not may_have_gaps) and not set(places) <= board.city_at.keys():
        _require_a_path(board, places)
    return f"build {' '.join(route_written(mentions) if may_have_gaps else places)}", TILE_COST


def _require_ground(board: Board, places: list[Hex]) -> None:
    for place in places:
        if place in board.city_at and place not in board.takes_track:
            raise IllegalAction("No track enters a Summit: claim its route instead.", Rule.SUMMIT)
        if place not in board.takes_track:
            raise IllegalAction(f"No track can be built on {place}.", Rule.BUILDING)
    if not any(region(board, side).issuperset(places) for side in Side):
        raise IllegalAction(
            f"No track can join {listed(map(board.name_of, places))}.", Rule.BUILDING
        )


def _require_new_links(state: State, places: list[Hex]) -> None:
    board = state.board
    for one, other in pairwise(place for place in places if place in board.city_at):
        if one == other:
            raise IllegalAction("A link joins two different cities.", Rule.BUILDING)
        if link_between(one, other) in state.links:
            names = f"{board.name_of(one)} and {board.name_of(other)}"
            raise IllegalAction(f"{names} are already linked. Leave that out.", Rule.BUILDING)


def _require_a_path(board: Board, places: list[Hex]) -> None:
    """Refuse walls, and any gap but a leap from the city to a partial link's end."""
    for index, (one, other) in enumerate(pairwise(places)):
        is_from_the_city = index == 0 and one in board.city_at
        if other not in board.grid.neighbours[one] and not (is_from_the_city and places[2:]):
            problem = f"{board.name_of(other)} is not next to {board.name_of(one)}."
            raise IllegalAction(f"{problem} Name every hex on the way.", Rule.BUILDING)
        require_no_wall(board, one, other)
        if is_from_the_city and not places[2:]:
            raise unclear(f"Say where the track goes after {other}.")


def _with_shared_tiles_joined(board: Board, builds: list[Alternative]) -> list[Alternative]:
    """Make one build of paths that cross, as nobody builds on a hex twice in a turn."""

    def crossed(build: Alternative) -> set[str]:
        paths = (path.split()[1:-1] for path in build.text.removeprefix("build ").split(";"))
        return {place for path in paths for place in path if place in board.ground}

    joined: list[Alternative] = []
    for build in builds:
        if joined and joined[-1].limit is None and crossed(build) & crossed(joined[-1]):
            text = f"{joined.pop().text}; {build.text.removeprefix('build ')}"
            build = build._replace(text=text)
        joined.append(build)
    return joined


def _require_room(state: State, steps: list[Step]) -> None:
    room, finish = builds_left(state), Step((Alternative(PASS),))
    if finish in steps[:-1]:
        raise unclear("Nothing can be built after you finish building.")
    if sum(not step.alternatives[0].is_declining for step in steps) > room or steps[room + 1 :]:
        raise IllegalAction(f"You can plan only {counted(room, 'build')} here.", Rule.BUILDING)
    certain: set[frozenset[str]] = set()
    for step in steps:
        named = [frozenset(each.text.split()) for each in step.alternatives]
        if certain.intersection(named):
            raise IllegalAction("Your plan already builds that.", Rule.BUILDING)
        certain.update(named if len(named) == 1 else ())
