"""Reading the actions and moves that a player plans, and the steps in which plans are stored.

Whether a step will be legal depends on track and cubes to come, but some things never can be.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import islice, pairwise
from typing import NamedTuple, Self

from engine.actions import Build, Claim, Deliver, Lay, Move
from engine.analysis.offers import best_route
from engine.analysis.rehearsal import skip_to
from engine.base.hexes import Hex, steps_from
from engine.base.refusals import IllegalAction, Rule, unclear
from engine.board import Board, CityKind, Side
from engine.notation.climbs import Itinerary, only_cities, sides_of
from engine.notation.exact import is_exact
from engine.notation.intents import Intent, Mention, clauses, intents_of
from engine.notation.reading import moves_meant, read_move, require_plain
from engine.notation.vocabulary import CLIMB, IN_PHASE, Doubt, Figure, Kind, Pause, Role
from engine.notation.words import Word, require_short, says_little, special_named, words_of
from engine.rules.build import construct
from engine.rules.move import BEST_ENGINE, ROUNDS, may_improve, require_first_stop
from engine.state import Phase, Special, State
from engine.text import counted, fold, listed

MOST_ALTERNATIVES = 4
"""Each may take a search when its moment comes, while the game is locked."""

PASS = "pass"
SKIP = "skip"
"""Go on to the next build, where a pass would finish building."""

_ELSE = " or else "
_LIMITED = re.compile(r"(.*?)(?: up to \$([0-9]+))?", re.DOTALL)
_BUILDS_IN_WORDS = {PASS: "finish building", SKIP: "skip it"}

_HOW = 'Queue moves like this: "deliver red Icefall, then engine". You can also plod or pass.'
_MOST_PAUSES = 8

_VERBS = {Kind.DELIVER: "deliver", Kind.PLOD: "plod", Kind.ENGINE: "engine", Kind.SKIP: "pass"}
_SHORTEST = {"e": Kind.ENGINE, "en": Kind.ENGINE, "pa": Kind.SKIP}
_FIGURES = {
    Figure.DOLLARS: "${}",
    Figure.INCOME: "+{} income",
    Figure.LINKS: "{} links",
    Figure.OXYGEN: "{} oxygen",
    Figure.TILES: "{} tiles",
    Figure.RISE: "by {}",
    Figure.LEVEL_BEFORE: "from {}",
}


class Alternative(NamedTuple):
    """One build or move that a step may play, in a plain form of words."""

    text: str
    limit: int | None = None
    """The most that a build may cost."""

    def __str__(self) -> str:
        return self.text if self.limit is None else f"{self.text} up to ${self.limit}"

    @property
    def is_declining(self) -> bool:
        return self.text in (PASS, SKIP)

    def move_in(self, state: State) -> Move | None:
        """The move that it means now, or None to skip. Raises `IllegalAction` if none will do."""
        if self.text == SKIP and state.phase is Phase.BUILD:
            return None
        try:
            move = read_move(self.text, state)
        except IllegalAction:
            if delivery := _by_the_best_route(self.text, state):
                return delivery
            raise
        if self.limit is not None and isinstance(move, Lay | Build | Claim):
            after, _ = construct(state, move)
            cost = state.player.cash - after.player.cash
            if cost > self.limit:
                raise IllegalAction(
                    f"That costs ${cost}, and your limit was ${self.limit}.", Rule.BUILDING
                )
        return move

    def spelled(self, board: Board, phase: Phase) -> str:
        if phase is Phase.BUILD and self.is_declining:
            return _BUILDS_IN_WORDS[self.text]
        limit = str(self).removeprefix(self.text)
        match self.text.replace(";", " and").split():
            case ["engine"]:
                words = ["improve your engine"]
            case ["build", one, other]:
                words = ["build", one, "to", other]
            case ["deliver", _, colour, start, *via, end] if is_exact(self.text):
                between = [f"via {listed(map(board.name_of, via))}"] * bool(via)
                words = ["deliver", colour, "from", start, "to", end, *between]
            case words:
                pass
        return " ".join(w.title() if w in tuple(Side) else board.name_of(w) for w in words) + limit


class Step(NamedTuple):
    """One planned build or move, with its fallbacks."""

    alternatives: tuple[Alternative, ...]
    """The first that can be played is."""

    @classmethod
    def stored_as(cls, text: str) -> Self:
        """Read a step from the text that `str` made of it."""
        parts = filter(None, map(_LIMITED.fullmatch, text.split(_ELSE)))
        return cls(tuple(Alternative(p[1], int(p[2]) if p[2] else None) for p in parts))

    def __str__(self) -> str:
        return _ELSE.join(map(str, self.alternatives))

    @property
    def last(self) -> Alternative:
        return self.alternatives[-1]

    @property
    def is_open(self) -> bool:
        """Whether it has room for another alternative, and could come to need one."""
        return len(self.alternatives) < MOST_ALTERNATIVES and not self.last.is_declining

    def without_last(self) -> "Step":
        return Step(self.alternatives[:-1])

    def limited_to(self, dollars: int | None) -> "Step":
        """The step with this price limit on its last alternative."""
        return Step((*self.alternatives[:-1], self.last._replace(limit=dollars)))

    def spelled(self, board: Board, phase: Phase) -> str:
        """The step in words, with names for the cities."""
        return _ELSE.join(each.spelled(board, phase) for each in self.alternatives)


def _by_the_best_route(text: str, state: State) -> Deliver | None:
    """The best delivery that fits, if only its route is open: the player is not there to ask."""
    if state.phase is not Phase.MOVE:
        return None
    intents = intents_of(words_of(text, state.board), Kind.DELIVER)
    if len(intents) != 1 or not intents[0].is_enough:
        return None
    try:
        fitting = [move for move in moves_meant(state, intents[0]) if isinstance(move, Deliver)]
    except IllegalAction:
        return None
    is_one_journey = len({(move.climber, move.colour, move.route[-1]) for move in fitting}) == 1
    return best_route(state, fitting) if is_one_journey else None


def steps_in(
    words: list[Word], read: Callable[[list[Word]], list[Alternative]], after: Sequence[Step]
) -> list[Step]:
    """The steps so far, and these. Words that begin with "else" add to the last of those.

    `read` gives what a stretch with no "else" in it lists. An "else" joins only its neighbours.
    """
    if words and words[-1].doubt is Doubt.ALTERNATIVE:
        raise unclear(f'Say what to do after "{words[-1].text}".')
    steps = list(after)
    is_fallback = bool(steps and words) and words[0].doubt is Doubt.ALTERNATIVE
    for stretch in clauses(words, at=(Doubt.ALTERNATIVE,)):
        listed = read(stretch)
        if is_fallback and listed:
            steps[-1] = Step(tuple(dict.fromkeys((*steps[-1].alternatives, listed.pop(0)))))
        steps += (Step((each,)) for each in listed)
        is_fallback = bool(steps)
    if any(len(step.alternatives) > MOST_ALTERNATIVES for step in steps):
        raise unclear(f"Give at most {MOST_ALTERNATIVES} alternatives for one build or move.")
    return steps


def read_preferences(text: str, board: Board) -> list[Special]:
    """Read a list of actions, best first: "sherpa, or else O2"."""
    require_short(text)
    chosen: list[Special] = []
    for word in words_of(text, board):
        if word.doubt and word.doubt is not Doubt.ALTERNATIVE:
            raise unclear(f'{word.doubt.value} List actions in order, as in "sherpa, oxygen".')
        intents = intents_of([word], Kind.ACTION)
        if len(intents) == 1:
            chosen += filter(None, [intents[0].special])
        elif not word.doubt:
            chosen.append(special_named(word.text))
    if text.strip() and not chosen:
        raise unclear(f"Name an action: {listed((each.label for each in Special), 'or')}.")
    return list(dict.fromkeys(chosen))


def read_queue(text: str, state: State, seat: int, after: Sequence[str] = ()) -> list[str]:
    """The moves queued so far, and then these, each as a `Step` is stored."""
    require_short(text)
    words = words_of(text, state.board)
    steps = steps_in(words, partial(_listed, state, seat), [*map(Step.stored_as, after)])
    if text.strip("; ") and not steps:
        raise unclear(_HOW)
    _require_room(skip_to(state, seat, Phase.MOVE), steps)
    return list(map(str, steps))


def _listed(state: State, seat: int, words: list[Word]) -> list[Alternative]:
    require_plain(words, state.board, IN_PHASE[Phase.MOVE], _HOW)
    if is_exact(" ".join(word.text for word in words)) and (readings := _readings(words)):
        intents = [min(readings, key=lambda intent: len(intent.places))]
    else:
        parts = clauses(words, at=(Pause.STOP, Pause.THEN))
        intents = [intent for part in parts for intent in _moves_in(part)]
    return [Alternative(_written(_possible(state, seat, intent))) for intent in intents]


def _require_room(state: State, steps: list[Step]) -> None:
    if len(steps) > (room := state.queue.count(state.seat)):
        raise IllegalAction(f"You can queue only {counted(room, 'move')} here.", Rule.MOVING)
    is_open = may_improve(state.player)
    for step in steps:
        improving = [fold(each.text).startswith("engine") for each in step.alternatives]
        if any(improving) and not is_open:
            raise IllegalAction(
                "You can improve your engine only once a turn. Queue a different move.", Rule.MOVING
            )
        is_open &= not all(improving)


def _readings(words: Sequence[Word]) -> list[Intent]:
    if len(words) == 1 and (kind := _SHORTEST.get(words[0].text.casefold())):
        return [Intent(kind, is_said=True)]
    if says_little(words):
        return []
    return [intent for intent in intents_of(words, IN_PHASE[Phase.MOVE]) if intent.is_enough]


def _moves_in(words: list[Word], room: int = ROUNDS) -> list[Intent]:
    """One move, or several with a comma or "and" between them."""
    if not any(word.is_telling for word in words):
        return []
    if not room:
        raise IllegalAction(f"You can queue only {ROUNDS} moves.", Rule.MOVING)
    whole = _readings(words)
    if len(whole) == 1 and whole[0].kind in CLIMB:
        return whole
    pauses = (
        index
        for index, (word, following) in enumerate(pairwise(words))
        if word.is_one_of((Pause.COMMA, Pause.AND)) and not following.places
    )
    for index in islice(pauses, _MOST_PAUSES):
        first, rest = _readings(words[:index]), words[index:]
        if len(first) == 1 and (not whole or _readings(rest)):
            return [*first, *_moves_in(rest, room - 1)]
    if len(whole) == 1:
        return whole
    raise unclear(f"That could be more than one move. {_HOW}" if whole else _HOW)


def _possible(state: State, seat: int, intent: Intent) -> Intent:
    """Settle each place. Raises `IllegalAction` if no track or cube could make the move legal."""
    board, itinerary = state.board, Itinerary.of(intent)
    if intent.kind is Kind.ENGINE:
        _require_level(state.players[seat].engine, intent.number)
    regions = [region(board, side) for side in sides_of(intent)]
    places = [_narrowed(state, intent, each, itinerary, regions) for each in itinerary.places]
    cities = only_cities(state, [mention.place(board) for mention in places])
    if len(set(cities)) < len(cities):
        raise IllegalAction("A route cannot visit a city twice.", Rule.MOVING)
    if not any(each.issuperset(cities) for each in regions):
        who = f"your {intent.side.title()} climber" if intent.side else "one climber"
        where = listed(map(board.name_of, cities))
        raise IllegalAction(f"No track can take {who} to {where}.", Rule.MOVING)
    if intent.kind is Kind.PLOD:
        _require_descent(board, cities, has_end=itinerary.end is not None)
    elif intent.colour:
        first = 0 if places and places[0].role is Role.VIA else 1  # The first may be the start.
        end = cities[-1] if itinerary.end else None
        require_first_stop(state, intent.colour, cities[first:-1], end)
    elif itinerary.end and not state.accepts(cities[-1]):
        raise IllegalAction(f"{board.name_of(cities[-1])} accepts no cubes.", Rule.MOVING)
    intent.places = places
    return intent


def _narrowed(
    state: State,
    intent: Intent,
    mention: Mention,
    itinerary: Itinerary,
    regions: list[frozenset[Hex]],
) -> Mention:
    """Rule out what a place cannot be, so that "red to the Summit" is the one that accepts red."""
    hexes = [city for city in mention.hexes if any(city in each for each in regions)]
    if intent.colour and mention is itinerary.end and len(hexes) > 1:
        hexes = [city for city in hexes if intent.colour in state.accepts(city)]
    return mention._replace(hexes=tuple(hexes) or mention.hexes)


@lru_cache(maxsize=64)
def region(board: Board, side: Side) -> frozenset[Hex]:
    """Wherever track could ever take a climber that starts on this side."""
    reached = set(steps_from(board.camps_on(side), lambda place: filter(None, board.exits[place])))
    return frozenset(reached | {route.summit for route in board.routes if route.step in reached})


def _require_level(engine: int, level: int | None) -> None:
    if engine >= BEST_ENGINE or not (level is None or engine < level <= BEST_ENGINE):
        raise IllegalAction(
            f"Your engine is at {engine}, and goes up one level at a time to {BEST_ENGINE}.",
            Rule.MOVING,
        )


def _require_descent(board: Board, cities: Sequence[Hex], *, has_end: bool) -> None:
    if len(cities) > 2:
        raise IllegalAction("A Slow Plod goes exactly one link. Name where it ends.", Rule.MOVING)
    if not has_end:
        return
    *starts, end = (board.city_at[city] for city in cities)
    if end.kind is CityKind.SUMMIT or all(s.feet <= end.feet for s in starts or board.cities):
        raise IllegalAction(f"A Slow Plod goes down, so it cannot end at {end.name}.", Rule.MOVING)


def _written(intent: Intent) -> str:
    words = [_VERBS[intent.kind], intent.side, intent.colour, *route_written(intent.places)]
    words += [f"to {intent.number}"] * (intent.number is not None)
    return " ".join(filter(None, (*words, *figures_written(intent))))


def figures_written(intent: Intent) -> list[str]:
    return [_FIGURES[figure].format(value) for figure, value in intent.figures.items()]


def route_written(places: list[Mention]) -> Iterator[str]:
    previous = None
    for mention in places:
        role = mention.role or (Role.TO if previous is Role.VIA else None)
        if role and (role is not Role.VIA or previous is not Role.VIA):
            yield role.name.lower()
        yield mention.hexes[0]
        previous = role
