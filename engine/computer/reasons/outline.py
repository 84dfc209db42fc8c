"""A plan as the trips that it is made of, and the words for them."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise, zip_longest
from typing import NamedTuple

from engine.base.network import Link, link_between
from engine.board import Side
from engine.computer.distances import Cube
from engine.computer.legs import Leg
from engine.computer.line import Plan
from engine.computer.planner import Planner
from engine.state import State

_SIDES = tuple(Side)


class PlannedTrip(NamedTuple):
    """As text, it is a clause: "from Khumbu, purple goes to Icefall for +1"."""

    state: State
    side: Side
    leg: Leg
    is_this_turn: bool
    lacks_cube: bool
    """The plan hopes for one from the dice or from Resupply."""

    def __str__(self) -> str:
        if not self.leg.colour:
            return f"from {self.start}, a Slow Plod goes down to {self.end}"
        cube = f"{self.leg.colour} (once one is there)" if self.lacks_cube else self.leg.colour
        return f"from {self.start}, {cube} goes to {self.end} for +{len(self.leg.route) - 1}"

    @property
    def start(self) -> str:
        return self.state.board.name_of(self.leg.route[0])

    @property
    def end(self) -> str:
        return self.state.board.name_of(self.leg.route[-1])

    @property
    def deed(self) -> str:
        """As in "carrying purple from Khumbu to Icefall"."""
        verb = f"carrying {self.leg.colour}" if self.leg.colour else "plodding"
        return f"{verb} from {self.start} to {self.end}"

    @property
    def unbuilt(self) -> list[Link]:
        """The links and claims on it that the player who is due has yet to get."""
        held = map(self.state.board.route, self.state.player.claims)
        claimed = [link_between(route.step, route.summit) for route in held]
        return [link for link in self.leg.missing if link not in claimed]

    def crosses(self, link: Link) -> bool:
        return any(link_between(*ends) == link for ends in pairwise(self.leg.route))


def outline(planner: Planner, plan: Plan) -> Iterator[PlannedTrip]:
    """Every trip from here to the finish, in the order of `Planner.legs`."""
    state, wanted = planner.state, Counter[Cube]()
    for climber, leg, is_this_turn in _legs(planner, plan):
        city, lacks_cube = leg.route[0], False
        if leg.colour:
            wanted[city, leg.colour] += 1
            lacks_cube = wanted[city, leg.colour] > state.cubes[city].count(leg.colour)
        yield PlannedTrip(state, _SIDES[climber], leg, is_this_turn, lacks_cube)


def link_in_words(planner: Planner, link: Link) -> str:
    """As in "the link from Khumbu to Icefall", going up, or "the Nepal Summit route"."""
    if route := planner.distances.leg_table.summit_routes.get(link):
        return f"the {route.side.title()} Summit route"
    low, high = sorted((planner.state.board.city_at[city] for city in link), key=lambda c: c.feet)
    return f"the link from {low.name} to {high.name}"


def _legs(planner: Planner, plan: Plan) -> Iterator[tuple[int, Leg, bool]]:
    for line in plan.lines:
        if line.leg:
            yield line.climber, line.leg, line.moves <= plan.moves_this_turn
    engine = planner.engine_aimed_at(plan)
    itineraries = (planner.distances.itinerary(spot, engine) for spot in plan.lines[-1].spots)
    for pair in zip_longest(*itineraries):
        yield from ((climber, step[1], False) for climber, step in enumerate(pair) if step)
