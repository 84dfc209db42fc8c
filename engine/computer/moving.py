"""Where the climbers start, and how they move."""

from engine.actions import Deliver, ImproveEngine, Pass, PlaceClimber, Plod
from engine.board import Side
from engine.computer.advice import Advice
from engine.computer.legs import Leg
from engine.computer.planner import Planner
from engine.deliveries import QUICK_BUDGET, distinct_deliveries
from engine.game import legal_moves
from engine.rules.move import oxygen_needed, trips
from engine.state import State


def place_climber(planner: Planner) -> Advice:
    state = planner.state

    def cost(move: PlaceClimber) -> float:
        spots = dict(zip(Side, planner.start.spots, strict=True))
        spots[state.board.city_at[move.city].side] = move.city, False
        return planner.plan(spots=tuple(spots.values())).cost

    best = min((move for move in legal_moves(state) if isinstance(move, PlaceClimber)), key=cost)
    camp = state.board.city_at[best.city]
    return Advice(best, f"{camp.name} looks the best start on the {camp.side.title()} side.")


def move(planner: Planner) -> Advice:
    state = planner.state
    start, line, *_ = planner.plan().lines
    if line.engine > start.engine:
        return Advice(ImproveEngine(), f"Engine {line.engine} lets each later move go further.")
    if not line.leg:
        return Advice(Pass(), "No move that you can make now is worth its cost.")
    side, end = list(Side)[line.climber], line.leg.route[-1]
    climber, name = f"your {side.title()} climber", state.board.name_of(end)
    if not line.leg.colour:
        return Advice(Plod(side, end), f"A Slow Plod takes {climber} down to {name} with no fee.")
    delivery = _longest_like(state, side, line.leg)
    camps = state.board.base_camps
    summited = line.spots[line.climber][1]
    if summited and not start.spots[line.climber][1]:
        where = "to the Summit"
    elif summited and end in camps and line.leg.route[0] not in camps:
        where = f"home to {name}"
    else:
        where = f"to {name}"
    income = len(delivery.route) - 1
    return Advice(delivery, f"This takes {climber} {where} and earns {income} income.")


def _longest_like(state: State, side: Side, leg: Leg) -> Deliver:
    """The delivery that ends where the leg does and earns the most, for no more oxygen."""
    colour, end = leg.colour, leg.route[-1]
    assert colour
    listed = trips(state)[side, colour].routes(QUICK_BUDGET)
    offered = distinct_deliveries(state, sides=[side], colour=colour, to=end, budget=QUICK_BUDGET)
    # Ties go to the first route listed. The offers count where there are too many to list.
    alike = [*(Deliver(side, colour, each) for each in listed if each[-1] == end), *offered.moves]
    return min(alike, key=lambda each: (oxygen_needed(state, each.route), -len(each.route)))
