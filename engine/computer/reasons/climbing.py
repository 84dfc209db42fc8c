"""What a start or a move leads to, and why to make none."""

from collections.abc import Iterable

from engine.actions import Deliver, Plod
from engine.board import City
from engine.computer.line import Plan
from engine.computer.planner import Planner
from engine.computer.reasons.outline import PlannedTrip, link_in_words, outline
from engine.milestones import Milestone, milestone_of
from engine.rules.move import fee
from engine.text import counted


def for_start(planner: Planner, plan: Plan, camp: City) -> str:
    trip = next((trip for trip in outline(planner, plan) if trip.side is camp.side), None)
    if trip is None:
        return f"No Base Camp in {camp.side.title()} has a better way up than {camp.name}."
    tiles = counted(trip.leg.builds, "tile")
    return f"With {tiles} of track, this climber has a first delivery: {trip}."


def for_climb(planner: Planner, plan: Plan, move: Deliver | Plod) -> str:
    """The move is the plan's first."""
    this, *later = outline(planner, plan)
    climber, milestone = f"your {this.side.title()} climber", milestone_of(planner.state, move)
    terms = f"for +{len(move.route) - 1}" if isinstance(move, Deliver) else "with no cube or fee"
    if milestone is Milestone.FINISHES:
        return f"This brings {climber} home to {this.end} {terms}, and with both home you finish."
    if milestone is Milestone.COMES_HOME:
        gain = f"This brings {climber} home to {this.end} {terms}"
    elif isinstance(move, Plod):
        gain = f"This takes {climber} down to {this.end} {terms}"
    else:
        gain = f"This takes {climber} to {'the Summit' if milestone else this.end} {terms}"
    if onward := next((trip for trip in later if trip.side is this.side), None):
        return f"{gain}, and then {onward}."
    return f"{gain}, and the other is next: {later[0]}." if later else f"{gain}."


def for_engine(planner: Planner, plan: Plan) -> str:
    engine, trips = planner.player.engine + 1, list(outline(planner, plan))
    trip = first_beyond(trips, engine - 1)
    if trip is None:
        return f"No trip gains you anything now, and engine {engine} allows longer ones later."
    if trip.leg.effort == engine:
        return f"You need engine {engine} for this trip: {trip}."
    if trip.is_this_turn:
        return f"You need engine {engine}, with your oxygen, for this trip: {trip}."
    need = f"{trip.deed} will take engine {trip.leg.effort}"
    return f"You can improve only once a turn, and {need}."


def for_waiting(planner: Planner, plan: Plan) -> str:
    player, trip = planner.player, next(outline(planner, plan), None)
    if trip is None:
        return "No move brings your climbers any nearer to finishing, so save the fee."
    power, cost = player.engine + player.oxygen, fee(player) if trip.leg.colour else 0
    if trip.is_this_turn:
        obstacle = "your next move this turn is soon enough"
    elif trip.unbuilt:
        obstacle = f"first you need {link_in_words(planner, trip.unbuilt[0])}"
    elif trip.lacks_cube:
        obstacle = f"first the dice or Resupply must bring a {trip.leg.colour} cube there"
    elif trip.leg.effort > power:
        obstacle = f"it takes engine {trip.leg.effort} and you have {player.engine}"
        obstacle += f" with {player.oxygen} oxygen" if player.oxygen else ""
    elif cost > player.cash:
        obstacle = f"you cannot pay the ${cost} fee"
    elif trip.leg.effort > player.engine:
        obstacle = f"waiting for engine {trip.leg.effort} saves your oxygen"
    elif cost > planner.start.spare_cash:
        obstacle = f"you need the ${cost} fee for your expenses"
    else:
        obstacle = "going now would not get both climbers home any sooner"
    return f"Your next trip is {trip.deed}, but {obstacle}."


def first_beyond(trips: Iterable[PlannedTrip], engine: int) -> PlannedTrip | None:
    return next((trip for trip in trips if trip.leg.effort > engine), None)
