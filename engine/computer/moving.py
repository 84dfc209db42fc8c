"""Where the climbers start, and how they move."""

from engine.actions import Deliver, ImproveEngine, Pass, PlaceClimber, Plod
from engine.base.hexes import Hex
from engine.board import Side
from engine.computer.advice import Advice
from engine.computer.legs import Leg
from engine.computer.line import Plan
from engine.computer.planner import Planner
from engine.computer.reasons import climbing
from engine.computer.reasons.outline import outline
from engine.deliveries import QUICK_BUDGET, distinct_deliveries
from engine.game import legal_moves
from engine.rules.move import oxygen_needed, trips
from engine.state import State


def place_climber(planner: Planner) -> Advice:
    state = planner.state
    starts = (move for move in legal_moves(state) if isinstance(move, PlaceClimber))
    plans = {move: plan_from(planner, move.city) for move in starts}
    best = min(plans, key=lambda move: plans[move].cost)
    return Advice(best, climbing.for_start(planner, plans[best], state.board.city_at[best.city]))


def plan_from(planner: Planner, camp: Hex) -> Plan:
    spots = dict(zip(Side, planner.start.spots, strict=True))
    spots[planner.state.board.city_at[camp].side] = camp, False
    return planner.plan(spots=tuple(spots.values()))


def move(planner: Planner) -> Advice:
    plan = planner.plan()
    start, line, *_ = plan.lines
    if line.engine > start.engine:
        return Advice(ImproveEngine(), climbing.for_engine(planner, plan))
    if not line.leg:
        return Advice(Pass(), climbing.for_waiting(planner, plan))
    side, leg = list(Side)[line.climber], line.leg
    climb = _longest_like(planner.state, side, leg) if leg.colour else Plod(side, leg.route[-1])
    _, *later = outline(planner, plan)
    return Advice(climb, climbing.for_climb(planner.state, climb, later))


def _longest_like(state: State, side: Side, leg: Leg) -> Deliver:
    """The delivery that ends where the leg does and earns the most, for no more oxygen."""
    colour, end = leg.colour, leg.route[-1]
    assert colour
    listed = trips(state)[side, colour].routes(QUICK_BUDGET)
    offered = distinct_deliveries(state, sides=[side], colour=colour, to=end, budget=QUICK_BUDGET)
    # Ties go to the first route listed. The offers count where there are too many to list.
    alike = [*(Deliver(side, colour, each) for each in listed if each[-1] == end), *offered.moves]
    return min(alike, key=lambda each: (oxygen_needed(state, each.route), -len(each.route)))
