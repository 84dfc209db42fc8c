"""What a start or a move leads to, and why to make none."""

from collections.abc import Iterable, Sequence

from engine.actions import Deliver, Plod
from engine.board import City
from engine.computer.line import Plan
from engine.computer.planner import Planner
from engine.computer.reasons.outline import PlannedTrip, link_in_words, outline
from engine.milestones import Milestone, milestone_of
from engine.rules.move import fee
from engine.state import State
from engine.text import counted


def for_start(planner: Planner, plan: Plan, camp: City) -> str:
    trip = next((trip for trip in outline(planner, plan) if trip.side is camp.side), None)
    if trip is None:
        return f"No Base Camp in {camp.side.title()} has a better way up than {camp.name}."
    tiles = counted(trip.leg.builds, "tile")
    return f"With {tiles} of track, this climber has a first delivery: {trip}."


def for_climb(
    state: State, move: Deliver | Plod, later: Sequence[PlannedTrip], is_contested: bool = False
) -> str:
    """`later` are the trips that are planned to follow it."""
    climber, milestone = f"your {move.climber.title()} climber", milestone_of(state, move)
    if isinstance(move, Deliver):
        end, terms = state.board.name_of(move.route[-1]), f"for +{len(move.route) - 1}"
    else:
        end, terms = state.board.name_of(move.city), "with no cube or fee"
    this = "Before a rival can take that cube, this" if is_contested else "This"
    if milestone is Milestone.FINISHES:
        return f"This brings {climber} home to {end} {terms}, and with both home you finish."
    if milestone is Milestone.COMES_HOME:
        gain = f"{this} brings {climber} home to {end} {terms}"
    elif isinstance(move, Plod):
        gain = f"{this} takes {climber} down to {end} {terms}"
    else:
        gain = f"{this} takes {climber} to {'the Summit' if milestone else end} {terms}"
    if onward := next((trip for trip in later if trip.side is move.climber), None):
        return f"{gain}, and then {onward}."
    return f"{gain}, and the other is next: {later[0]}." if later else f"{gain}."


def for_engine(planner: Planner, plan: Plan) -> str:
    engine, trips = planner.player.engine + 1, list(outline(planner, plan))
    trip = first_beyond(trips, engine - 1)
    if trip is None:
        return f"Your climbers can spare this move, and engine {engine} allows longer trips later."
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
    if trip.is_this_turn and plan.moves_this_turn > 1:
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
