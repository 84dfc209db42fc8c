"""Reading what a player queues for later, in the same words as a move made now.

Whether it will be legal depends on track and cubes to come, but some things never can be.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import islice, pairwise

from engine.base.goods import Colour
from engine.base.hexes import Hex
from engine.base.refusals import IllegalAction, Rule
from engine.board import Board, CityKind, Side
from engine.notation.loose.alternatives import steps_in
from engine.notation.loose.climb_matching import Itinerary
from engine.notation.loose.intents import Intent, Mention, clauses, intents_of
from engine.notation.loose.reading import is_canonical, require_plain
from engine.notation.loose.senses import CLIMB, IN_PHASE, Doubt, Figure, Kind, Pause, Role
from engine.notation.loose.words import Word, words_of
from engine.notation.names import special_named, unclear
from engine.notation.steps import Alternative, Step
from engine.notation.strict.climbing import only_cities
from engine.notation.strict.reading import require_short
from engine.rehearsal import skip_to
from engine.rules.move import BEST_ENGINE, ROUNDS, may_improve
from engine.state import Phase, Special, State
from engine.text import counted, fold, listed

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


def read_preferences(text: str, board: Board) -> list[Special]:
    """Actions, best first: "sherpa, or else O2"."""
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
    try:
        require_plain(words, state.board, IN_PHASE[Phase.MOVE])
    except IllegalAction as refusal:
        raise unclear(f"{refusal} {_HOW}") from refusal
    if is_canonical(" ".join(word.text for word in words)) and (readings := _readings(words)):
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
    if all(word.is_slight or not word.is_telling for word in words):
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
    """With each place settled. Raises `IllegalAction` if no track or cube could make it legal."""
    board, itinerary = state.board, Itinerary.of(intent)
    if intent.kind is Kind.ENGINE:
        _require_level(state.players[seat].engine, intent.number)
    regions = [region(board, side) for side in Side if intent.side in (None, side)]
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
        _require_stops(state, intent.colour, places, has_end=itinerary.end is not None)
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
    """So that "red to the Summit" means the one that accepts red."""
    hexes = [city for city in mention.hexes if any(city in each for each in regions)]
    if intent.colour and mention is itinerary.end and len(hexes) > 1:
        hexes = [city for city in hexes if intent.colour in state.accepts(city)]
    return mention._replace(hexes=tuple(hexes) or mention.hexes)


@lru_cache(maxsize=64)
def region(board: Board, side: Side) -> frozenset[Hex]:
    """Wherever track could ever take a climber that starts on this side."""
    frontier = [camp for camp in board.base_camps if board.city_at[camp].side is side]
    reached = set(frontier)
    while frontier:
        for place in board.grid.neighbours[frontier.pop()]:
            if place and place in board.takes_track and place not in reached:
                reached.add(place)
                frontier.append(place)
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


def _require_stops(state: State, colour: Colour, places: list[Mention], *, has_end: bool) -> None:
    for index, mention in enumerate(places):
        (city,) = mention.hexes
        name, accepted = state.board.name_of(city), state.accepts(city)
        is_last, may_be_start = index == len(places) - 1, index == 0 and mention.role != Role.VIA
        if is_last and has_end and colour not in accepted:
            accepts = listed(accepted) or "no cubes"
            raise IllegalAction(f"{name} accepts {accepts}, not {colour}.", Rule.MOVING)
        if not is_last and not may_be_start and colour in accepted:
            raise IllegalAction(
                f"A {colour} cube must stop at {name}, the first city that accepts it.", Rule.MOVING
            )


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
