"""The deliveries and Slow Plods that fit what was said, found without listing every route."""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple, Self

from engine.actions import Deliver, Plod
from engine.base.hexes import Hex
from engine.base.routes import Route, Trip, delivery_routes
from engine.board import Side
from engine.deliveries import Deliveries, distinct_deliveries
from engine.notation.loose.figures import agrees
from engine.notation.loose.intents import Intent, Mention, in_travel_order
from engine.notation.loose.legality import is_legal
from engine.notation.loose.senses import Figure, Role
from engine.notation.strict.climbing import whole_delivery
from engine.rules.move import oxygen_needed, plods, standing_at, trips
from engine.state import State

_LINKS_TRIED = 5000
"""A few milliseconds' worth, as a move may be read while its game is locked."""


class Itinerary(NamedTuple):
    places: list[Mention]

    @classmethod
    def of(cls, intent: Intent) -> Self:
        return cls(in_travel_order(intent.places, names_its_start=False))

    @property
    def start(self) -> Mention | None:
        return self.places[0] if self.places and self.places[0].role is Role.FROM else None

    @property
    def end(self) -> Mention | None:
        is_named = self.places and self.places[-1].role not in (Role.FROM, Role.VIA)
        return self.places[-1] if is_named else None

    def fits(self, route: Sequence[Hex]) -> bool:
        if self.start and route[0] not in self.start.hexes:
            return False
        if self.end and route[-1] not in self.end.hexes:
            return False
        remaining = iter(route)
        return all(any(city in place.hexes for city in remaining) for place in self.places)


def sides_of(intent: Intent) -> list[Side]:
    return [intent.side] if intent.side else list(Side)


def plods_fitting(state: State, intent: Intent) -> list[Plod]:
    itinerary = Itinerary.of(intent)
    return [
        plod
        for plod in plods(state)
        if plod.climber in sides_of(intent)
        and itinerary.fits((standing_at(state, plod.climber), plod.city))
    ]


def deliveries_fitting(state: State, intent: Intent) -> Deliveries:
    """One for each outcome."""
    itinerary, sides = Itinerary.of(intent), sides_of(intent)
    if whole := _named_in_full(state, intent):
        return Deliveries((whole,), is_complete=True)
    if len(itinerary.places) > bool(itinerary.start) + bool(itinerary.end):
        found, is_complete = searched_deliveries(state, intent)
    else:
        end = itinerary.end.hexes if itinerary.end else ()
        to = end[0] if len(end) == 1 else None
        found, is_complete = distinct_deliveries(
            state, sides=sides, colour=intent.colour, to=to, budget=_LINKS_TRIED
        )
    by_outcome: dict[object, Deliver] = {}
    for move in found:
        if itinerary.fits(route := move.route):
            outcome = move.climber, move.colour, route[-1], len(route), oxygen_needed(state, route)
            by_outcome.setdefault(outcome, move)
    return Deliveries(tuple(by_outcome.values()), is_complete)


def _named_in_full(state: State, intent: Intent) -> Deliver | None:
    """Where it starts may be left out, if more than the destination is said."""
    itinerary, sides = Itinerary.of(intent), sides_of(intent)
    named = tuple(city for place in itinerary.places for city in place.hexes)
    if not intent.colour or not itinerary.end or len(named) > len(itinerary.places):
        return None
    routes = [named]
    is_counted = Figure.LINKS in intent.figures or Figure.INCOME in intent.figures
    if (len(named) > 1 or is_counted) and not itinerary.start:
        routes += ((standing_at(state, side), *named) for side in sides)
    wholes = (whole_delivery(state, sides, intent.colour, route) for route in routes)
    fitting = [whole for whole in wholes if whole and agrees(intent, state, whole)]
    legal = [whole for whole in fitting if is_legal(state, whole)]
    return legal[0] if len(legal) == 1 else None


def searched_deliveries(state: State, intent: Intent) -> Deliveries:
    """Any route may be the one that passes the named cities, so each is tried in turn."""
    tried = count()

    def routes(trip: Trip) -> list[Route]:
        def effort(start: Hex, end: Hex) -> int:
            return trip.efforts[start][end] if next(tried) < _LINKS_TRIED else trip.power + 1

        accepts = trip.accepting.__contains__
        searched = delivery_routes(trip.start, trip.efforts, accepts, trip.power, effort)
        return [*searched, *trip.easiest_routes()]

    found = tuple(
        Deliver(side, colour, route)
        for (side, colour), trip in trips(state).items()
        if side in sides_of(intent) and intent.colour in (None, colour)
        for route in routes(trip)
    )
    return Deliveries(found, is_complete=next(tried) <= _LINKS_TRIED)
