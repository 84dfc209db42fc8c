"""Which action to select, and where a Resupply cube goes."""

from collections.abc import Iterable, Sequence
from itertools import product

from engine.actions import Choose, PlaceCube
from engine.base.goods import Colour
from engine.computer import worth
from engine.computer.advice import Advice
from engine.computer.distances import Cube
from engine.computer.line import Plan
from engine.computer.planner import Planner
from engine.computer.reasons import actions
from engine.computer.reasons.actions import Appraisal
from engine.game import legal_moves
from engine.state import Special

PATIENCE = 0.85
"""How much of its worth a cube keeps for each leg that comes before it is needed."""
PASS_WORTH = 0.02
RACE_WORTH = 0.25
"""Moving first to a cube that a rival stands beside."""
PLAIN_NEED = 2.0
"""The gain that even a player who selects by habit cannot miss."""

_HABIT = (
    Special.SHERPA,
    Special.SUMMIT_PUSH,
    Special.OXYGEN,
    Special.RESUPPLY,
    Special.TURN_ORDER_PASS,
)


def select(planner: Planner) -> Advice:
    if planner.state.drawn:
        return _place_cube(planner)
    free = [move.special for move in legal_moves(planner.state) if isinstance(move, Choose)]
    appraised = appraisals(planner, planner.plan(), free)
    gains = {special: each.gain for special, each in appraised.items()}
    if not planner.skill.weighs_actions and max(gains.values()) < PLAIN_NEED:
        best = min(free, key=_HABIT.index)
        return Advice(Choose(best), actions.for_selecting(planner, best, appraised[best]))
    waiting = [rival for rival in planner.rivals if rival.seat in planner.state.queue]
    denials = spoil(waiting, free)
    best = max(free, key=lambda special: gains[special] + denials[special])
    reason = actions.for_denying if denials[best] > max(gains[best], 0) else actions.for_selecting
    return Advice(Choose(best), reason(planner, best, appraised[best]))


def spoil(rivals: Sequence[Planner], specials: Sequence[Special]) -> dict[Special, float]:
    """The gain in taking each action before these rivals can."""
    denials = dict.fromkeys(specials, 0.0)
    for rival in rivals:
        gains = appraise(rival, rival.plan(), specials)
        favourite, fallback, *_ = sorted(gains, key=gains.__getitem__, reverse=True)
        others = len(rival.state.order) - 1
        denials[favourite] += (gains[favourite] - gains[fallback]) / others
    return denials


def appraise(planner: Planner, plan: Plan, specials: Iterable[Special]) -> dict[Special, float]:
    """The moves that each action would save."""
    return {special: each.gain for special, each in appraisals(planner, plan, specials).items()}


def appraisals(
    planner: Planner, plan: Plan, specials: Iterable[Special]
) -> dict[Special, Appraisal]:
    def appraisal(special: Special) -> Appraisal:
        match special:
            case Special.OXYGEN:
                better = planner.plan(oxygen=planner.player.oxygen + 1)
            case Special.SHERPA:
                better = planner.plan(fee=0)
            case Special.RESUPPLY:
                return _appraise_resupply(planner, plan)
            case Special.SUMMIT_PUSH:
                return _appraise_push(planner, plan)
            case Special.TURN_ORDER_PASS:
                return Appraisal(PASS_WORTH, plan)
        return Appraisal(plan.cost - better.cost, better)

    return {special: appraisal(special) for special in specials}


def _appraise_push(planner: Planner, plan: Plan) -> Appraisal:
    if not planner.skill.watches_rivals:
        cubes = _contested_cubes(planner, plan)
        return Appraisal(RACE_WORTH * len(cubes), plan, dict.fromkeys(cubes, RACE_WORTH))
    pushing = planner.state.with_player(planner.seat, special=Special.SUMMIT_PUSH)
    better = planner.supposing(pushing).plan()
    won = (cube for cube in better.turn_end.carried if cube in planner.forecast)
    return Appraisal(plan.cost - better.cost, better, dict.fromkeys(won, worth.WON_RACE))


def _contested_cubes(planner: Planner, plan: Plan) -> list[Cube]:
    """Those of this turn's cubes that a rival stands beside, with no other of the colour."""
    state = planner.state
    rivals = (state.players[seat] for seat in state.order if seat != planner.seat)
    occupied = {climber.at for rival in rivals for climber in rival.climbers}
    return [
        (city, colour)
        for city, colour in plan.turn_end.carried
        if city in occupied and state.cubes[city].count(colour) == 1
    ]


def _appraise_resupply(planner: Planner, plan: Plan) -> Appraisal:
    """The gain is what to expect from the better of two cubes."""
    bag, in_bag = planner.state.bag, planner.state.cubes_in_bag
    if not in_bag:
        return Appraisal(0, plan)
    best, gains = dict.fromkeys(Colour, 0.0), _cube_gains(planner, plan)
    for (_, colour), gain in gains.items():
        best[colour] = max(best[colour], gain)
    draws = product(Colour, repeat=2)
    expected = sum(bag[a] * bag[b] * max(best[a], best[b]) for a, b in draws) / in_bag**2
    hopes = {cube: gain for cube, gain in gains.items() if gain > 0 and bag[cube[1]]}
    return Appraisal(expected, plan, hopes)


def _cube_gains(planner: Planner, plan: Plan) -> dict[Cube, float]:
    """Roughly what one more cube would save, at each city that a climber means to stop in."""
    distances, engine = planner.distances, planner.engine_aimed_at(plan)
    stops = [(spot, 0) for spot in planner.start.spots]
    stops += [(spot, wait) for wait, (spot, _) in enumerate(planner.legs(plan))]
    gains: dict[Cube, float] = {}
    for (spot, wait), colour in product(stops, Colour):
        cube, without = (spot[0], colour), distances.distance(spot, engine).moves
        gain = 0.0
        for leg in distances.leg_table.deliveries[cube]:
            if leg.effort <= engine + planner.player.oxygen:
                onward = distances.distance(distances.after(spot, leg), engine).moves
                oxygen = max(leg.effort - engine, 0) * worth.OXYGEN
                gain = max(gain, without - (1 + leg.builds * worth.BUILD + oxygen + onward))
        gains[cube] = max(gains.get(cube, 0), gain * PATIENCE**wait)
    return gains


def places_for_drawn_cubes(planner: Planner) -> list[Cube]:
    """The most promising first."""
    gains, drawn = _cube_gains(planner, planner.plan()), planner.state.drawn
    return sorted((cube for cube in gains if cube[1] in drawn), key=lambda cube: -gains[cube])


def _place_cube(planner: Planner) -> Advice:
    state, hopes = planner.state, places_for_drawn_cubes(planner)
    planners = {
        cube: planner.supposing(state.with_cube(*cube)) for cube in hopes[: planner.skill.breadth]
    }
    plans = {cube: each.plan() for cube, each in planners.items()}
    city, colour = best = min(plans, key=lambda cube: plans[cube].cost)
    return Advice(PlaceCube(colour, city), actions.for_cube(planners[best], plans[best], best))
