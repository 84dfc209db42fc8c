"""How everyone plays in the expert's imagination: soundly, and above all quickly."""

from collections.abc import Iterator

from engine.actions import (
    Build,
    Choose,
    Claim,
    Deliver,
    Drop,
    ImproveEngine,
    IssueShares,
    Move,
    Pass,
    PlaceClimber,
    PlaceCube,
    Plod,
)
from engine.base.network import Link
from engine.board import Side
from engine.computer.bidding import shares_to_cover
from engine.computer.building import links_for_later
from engine.computer.expert.planning import QuickPlanner
from engine.computer.line import LINK_INCOME
from engine.computer.specials import appraise, places_for_drawn_cubes, spoil
from engine.rules import climbers, specials
from engine.rules.build import BUILDS_PER_TURN, TILE_COST, builds_left
from engine.rules.track import supplied_cities
from engine.state import Phase, Special

MARGIN = 2
"""Dollars borrowed against a plan going wrong."""


def preferences(planner: QuickPlanner) -> Iterator[Move]:
    """Best first. The map has not been searched again, so a build may turn out to be illegal."""
    state = planner.state
    match state.phase:
        case Phase.SHARES:
            yield IssueShares(shares_needed(planner))
        case Phase.AUCTION:
            yield Drop()
        case Phase.ACTIONS if state.drawn:
            yield from (PlaceCube(colour, city) for city, colour in places_for_drawn_cubes(planner))
        case Phase.ACTIONS:
            yield from map(Choose, actions(planner))
        case Phase.CLIMBERS:
            best = [city for city, _ in planner.start.spots]
            camps = sorted(climbers.open_camps(state), key=lambda camp: camp not in best)
            yield from map(PlaceClimber, camps)
        case Phase.BUILD:
            yield from (building(planner, link) for link in _links(planner))
            yield Pass()
        case _:
            yield _move(planner)
            yield Pass()


def shares_needed(planner: QuickPlanner) -> int:
    plan = planner.plan()
    return shares_to_cover(planner, plan, links_for_later(planner, plan), MARGIN)


def actions(planner: QuickPlanner) -> list[Special]:
    state, free = planner.state, specials.free(planner.state)
    gains = appraise(planner, planner.plan(), free)
    if len(state.order) == 2 and len(state.queue) == 2:
        rival = QuickPlanner(state, state.queue[1], planner.known, earlier=planner.distances)
        denials = spoil([rival], free)
        gains = {special: gains[special] + denials[special] for special in free}
    return sorted(free, key=gains.__getitem__, reverse=True)


def spoiling(planner: QuickPlanner, deliveries: list[Deliver]) -> Iterator[Deliver]:
    """Those that take a cube which a rival means to carry."""
    wanted = {cube for rival in planner.others() for cube in rival.plan().lines[-1].carried}
    return (move for move in deliveries if (move.route[0], move.colour) in wanted)


def building(planner: QuickPlanner, link: Link) -> Build | Claim:
    if route := planner.known.summit_routes.get(link):
        return Claim(route.side)
    path = planner.known.paths[link]
    return Build((path if path[0] in supplied_cities(planner.state) else path[::-1],))


def _links(planner: QuickPlanner) -> Iterator[Link]:
    """Those for this turn, then those for later, then any that turn spare cash into income."""
    state, plan, known = planner.state, planner.plan(), planner.known
    yield from plan.turn_end.built[len(planner.start.built) :]
    spare, builds = plan.turn_end.spare_cash, builds_left(state)
    for link in links_for_later(planner, plan):
        if planner.prices[link] <= spare + LINK_INCOME and known.builds[link] <= builds:
            yield link
    most_tiles = min(builds if plan.finishes_this_turn else 1, spare // TILE_COST)
    supplied = supplied_cities(state)
    within_reach = [
        link
        for link in known.paths
        if known.builds[link] <= most_tiles
        and not (link in state.links or supplied.isdisjoint(link))
    ]
    yield from sorted(within_reach, key=known.builds.__getitem__)[:BUILDS_PER_TURN]


def _move(planner: QuickPlanner) -> Move:
    start, line, *_ = planner.plan().lines
    if line.engine > start.engine:
        return ImproveEngine()
    if not line.leg:
        return Pass()
    side, (colour, route, *_) = list(Side)[line.climber], line.leg
    return Deliver(side, colour, route) if colour else Plod(side, route[-1])
