"""The moves that a reading of a text could be, in the position as it stands."""

from collections.abc import Sequence

from engine import actions
from engine.actions import Move
from engine.base.hexes import Hex
from engine.base.refusals import IllegalAction, Rule
from engine.board import Side
from engine.game import legal_moves
from engine.notation.loose.climb_matching import (
    Itinerary,
    deliveries_fitting,
    plods_fitting,
    sides_of,
)
from engine.notation.loose.figures import agrees
from engine.notation.loose.intents import Intent
from engine.notation.loose.legality import is_legal, require_legal
from engine.notation.loose.senses import CLIMB, Figure, Kind
from engine.notation.loose.track_matching import build_named, builds_near
from engine.notation.names import unclear
from engine.notation.strict.climbing import guessed_delivery, guessed_plod, only_cities
from engine.rules import move
from engine.state import State
from engine.text import listed
from engine.ways import Way

_WITHOUT_DETAIL: dict[Kind, Move] = {
    Kind.NO_SHARES: actions.IssueShares(0),
    Kind.DROP: actions.Drop(),
    Kind.STAY_IN: actions.Pass(),
    Kind.FINISH: actions.Pass(),
    Kind.ENGINE: actions.ImproveEngine(),
    Kind.SKIP: actions.Pass(),
}


def moves_meant(state: State, intent: Intent) -> list[Move]:
    """The legal moves of which all that was said is true. If none, raises `IllegalAction`."""
    named: Sequence[Move]
    if intent.kind is Kind.BUILD:
        named = [build_named(state, intent.places)]
    elif intent.kind is Kind.DELIVER:
        named, is_complete = deliveries_fitting(state, intent)
        if not is_complete:
            raise unclear("There are too many routes to tell. Name every city on the way.")
    else:
        named = _named(state, intent)
    legal = [each for each in named if is_legal(state, each)]
    if meant := [each for each in legal if agrees(intent, state, each)]:
        return meant
    if legal:
        raise unclear("Those figures are not right for that move now.")
    for guess in named or _guesses(state, intent):
        require_legal(state, guess)
    raise unclear("No move that you can make now fits that.")


def moves_near(state: State, intent: Intent, ways: list[Way]) -> list[Move]:
    """Legal moves that are worth offering, however little was said."""
    named: Sequence[Move]
    if intent.kind is Kind.BUILD:
        named = builds_near(state, intent.places, ways)
    elif intent.kind is Kind.DELIVER:
        named = deliveries_fitting(state, intent).moves
    else:
        named = _named(state, intent)
    legal = [each for each in named if is_legal(state, each)]
    return [each for each in legal if agrees(intent, state, each)] or legal


def _named(state: State, intent: Intent) -> Sequence[Move]:
    """Legal or not, so that the rules can say what is wrong."""
    dollars = intent.figures.get(Figure.DOLLARS)
    match intent.kind:
        case Kind.SHARES if intent.number is not None:
            return [actions.IssueShares(intent.number)]
        case Kind.SHARES:
            return list(legal_moves(state))
        case Kind.BID if intent.number is not None:
            return [actions.Bid(intent.number)]
        case Kind.BID if dollars is not None:
            return [actions.Bid(dollars)]
        case Kind.BID:
            return [each for each in legal_moves(state) if isinstance(each, actions.Bid)]
        case Kind.ACTION:
            return [actions.Choose(intent.special)] if intent.special else list(legal_moves(state))
        case Kind.RESUPPLY:
            colours = [intent.colour] if intent.colour else dict.fromkeys(state.drawn)
            cities = _cities(state, intent)
            return [actions.PlaceCube(colour, city) for city in cities for colour in colours]
        case Kind.CLIMBER:
            return [actions.PlaceClimber(city) for city in _cities(state, intent)]
        case Kind.CLAIM:
            return [actions.Claim(s) for s in sides_of(intent) if _names_route(state, intent, s)]
        case Kind.PLOD:
            return plods_fitting(state, intent)
    return [_WITHOUT_DETAIL[intent.kind]]


def _cities(state: State, intent: Intent) -> list[Hex]:
    """One city may be named twice over, as in "Khumbu (Nepal, F13)"."""
    return [
        city.hex
        for city in state.board.cities
        if city.side in sides_of(intent) and all(city.hex in each.hexes for each in intent.places)
    ]


def _names_route(state: State, intent: Intent, side: Side) -> bool:
    route = state.board.route(side)
    return all({route.step, route.summit}.intersection(each.hexes) for each in intent.places)


def _guesses(state: State, intent: Intent) -> list[Move]:
    """Never to be played: only for the rules to say why nothing fits."""
    itinerary, name = Itinerary.of(intent), state.board.name_of
    places = [mention.place(state.board) for mention in itinerary.places]
    if intent.kind in CLIMB and itinerary.start:
        standing = [move.standing_at(state, side) for side in sides_of(intent)]
        if places[0] not in standing:
            where = listed(map(name, standing), "or")
            raise IllegalAction(f"You can start at {where}, not {name(places[0])}.", Rule.MOVING)
        places = places[1:] if len(places) == 1 else places
    if intent.kind is Kind.DELIVER and intent.colour:
        cities = only_cities(state, places)
        return [guessed_delivery(state, sides_of(intent), intent.colour, cities)]
    if intent.kind is Kind.PLOD:
        return [guessed_plod(state, sides_of(intent), only_cities(state, places))]
    return []
