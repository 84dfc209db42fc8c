"""Which trip a build is for, and why to build no more."""

from collections.abc import Sequence

from engine.base.network import Link
from engine.computer.line import LINK_INCOME, Plan
from engine.computer.planner import Planner
from engine.computer.reasons.outline import link_in_words, outline
from engine.rules.build import builds_left
from engine.rules.ending import POINTS_PER_INCOME
from engine.rules.track import supplied_cities
from engine.text import counted, listed


def for_link(planner: Planner, plan: Plan, link: Link, when: str) -> str:
    name = link_in_words(planner, link)
    return f"You need {name} {when}{_use(planner, plan, link)}."


def for_beginning(planner: Planner, plan: Plan, link: Link) -> str:
    name = link_in_words(planner, link)
    return f"This starts {name}, which is too long to finish now{_use(planner, plan, link)}."


def for_income(plan: Plan, cost: int) -> str:
    if plan.finishes_this_turn:
        return f"You can finish this turn, when income scores and ${cost} of spare cash does not."
    return f"You can spare the ${cost}, and a link pays back ${LINK_INCOME} in every turn from now."


def for_opening(planner: Planner, plan: Plan, links: Sequence[Link]) -> str:
    """The planner and its plan are for after the links are built."""
    for link in links:
        if use := _use(planner, plan, link):
            return f"This gives you {link_in_words(planner, link)}{use}."
    points = f"scores {POINTS_PER_INCOME} points"
    return f"You will not climb this way, but each link {points} and pays ${LINK_INCOME} a turn."


def for_putting_off(planner: Planner, links: Sequence[Link]) -> str:
    names = listed(link_in_words(planner, link) for link in links)
    is_claim = not planner.distances.leg_table.summit_routes.keys().isdisjoint(links)
    why = "can wait" if is_claim else "would be open to a rival too"
    return f"Keep your ${planner.player.cash} for now: {names} {why}."


def for_stopping(planner: Planner, plan: Plan) -> str:
    state, trips = planner.state, list(outline(planner, plan))
    if not trips:
        return "No track that you could build gives your climbers a way on, so keep your cash."
    link = next((link for trip in trips for link in trip.unbuilt), None)
    if link is None:
        return f"You have all the track that you need, and your next trip is {trips[0].deed}."
    builds, price = planner.distances.leg_table.builds[link], planner.prices[link]
    spare = max(plan.turn_end.spare_cash, 0)
    if supplied_cities(state).isdisjoint(link):
        obstacle = "no track leads there from a Base Camp yet"
    elif builds > (allowed := builds_left(state)):
        obstacle = f"it takes {builds} tiles and you have {counted(allowed, 'build')} left"
    elif price > state.player.cash:
        obstacle = f"it costs ${price} and you have ${state.player.cash}"
    elif price > spare + LINK_INCOME:
        left = f"only ${spare}" if spare else "nothing"
        obstacle = f"it costs ${price}, and this turn's fees and expenses leave you {left} to spare"
    else:
        obstacle = "it cannot be built now, or not without blocking the way up"
    return f"Next you need {link_in_words(planner, link)}, but {obstacle}."


def _use(planner: Planner, plan: Plan, link: Link) -> str:
    trips = outline(planner, plan)
    return next((f": {trip}" for trip in trips if trip.crosses(link)), "")
