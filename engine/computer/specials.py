"""Which action to select, and where a Resupply cube goes."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product

from engine.actions import Choose, PlaceCube
from engine.base.goods import Colour
from engine.computer import worth
from engine.computer.advice import Advice
from engine.computer.distances import Cube
from engine.computer.line import Plan
from engine.computer.planner import Planner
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

_REASONS: Mapping[Special, str] = {
    Special.SUMMIT_PUSH: "Summit Push lets you take your cubes before anyone else moves.",
    Special.SHERPA: "Sherpa saves you the fee on each delivery this turn.",
    Special.OXYGEN: "An oxygen disc stretches one move by an engine level, and keeps until needed.",
    Special.RESUPPLY: "Resupply may put a cube where one of your climbers needs it.",
    Special.TURN_ORDER_PASS: "No other action gains you much, and this helps in the auction.",
}


def select(planner: Planner) -> Advice:
    if planner.state.drawn:
        return _place_cube(planner)
    free = [move.special for move in legal_moves(planner.state) if isinstance(move, Choose)]
    plan = planner.plan()
    gains = appraise(planner, plan, free)
    if not planner.skill.weighs_actions and max(gains.values()) < PLAIN_NEED:
        best = min(free, key=_HABIT.index)
        return Advice(Choose(best), _REASONS[best])
    waiting = [rival for rival in planner.rivals if rival.seat in planner.state.queue]
    denials = spoil(waiting, free)
    best = max(free, key=lambda special: gains[special] + denials[special])
    if denials[best] > max(gains[best], 0):
        return Advice(Choose(best), f"Taking {best.label} keeps it from a rival who could use it.")
    return Advice(Choose(best), _REASONS[best])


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

    def gain(special: Special) -> float:
        match special:
            case Special.OXYGEN:
                return plan.cost - planner.plan(oxygen=planner.player.oxygen + 1).cost
            case Special.SHERPA:
                return plan.cost - planner.plan(fee=0).cost
            case Special.RESUPPLY:
                return _resupply_gain(planner, plan)
            case Special.SUMMIT_PUSH:
                return _push_gain(planner, plan)
            case Special.TURN_ORDER_PASS:
                return PASS_WORTH

    return {special: gain(special) for special in specials}


def _push_gain(planner: Planner, plan: Plan) -> float:
    if not planner.skill.watches_rivals:
        return RACE_WORTH * _contested_cubes(planner, plan)
    pushing = planner.state.with_player(planner.seat, special=Special.SUMMIT_PUSH)
    return plan.cost - planner.supposing(pushing).plan().cost


def _contested_cubes(planner: Planner, plan: Plan) -> int:
    """How many of this turn's cubes a rival stands beside, with no other of the colour."""
    state = planner.state
    rivals = (state.players[seat] for seat in state.order if seat != planner.seat)
    occupied = {climber.at for rival in rivals for climber in rival.climbers}
    return sum(
        city in occupied and state.cubes[city].count(colour) == 1
        for city, colour in plan.turn_end.carried
    )


def _resupply_gain(planner: Planner, plan: Plan) -> float:
    """The gain to expect from the better of two cubes."""
    bag, in_bag = planner.state.bag, planner.state.cubes_in_bag
    if not in_bag:
        return 0
    best = dict.fromkeys(Colour, 0.0)
    for (_, colour), gain in _cube_gains(planner, plan).items():
        best[colour] = max(best[colour], gain)
    draws = product(Colour, repeat=2)
    return sum(bag[a] * bag[b] * max(best[a], best[b]) for a, b in draws) / in_bag**2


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


def _place_cube(planner: Planner) -> Advice:
    state, plan = planner.state, planner.plan()
    gains = _cube_gains(planner, plan)
    hopes = sorted((cube for cube in gains if cube[1] in state.drawn), key=lambda c: -gains[c])
    costs = {
        cube: planner.supposing(state.with_cube(*cube)).plan().cost
        for cube in hopes[: planner.skill.breadth]
    }
    city, colour = best = min(costs, key=costs.__getitem__)
    name = state.board.name_of(city)
    if costs[best] < plan.cost:
        reason = f"A {colour} cube at {name} gives your climber a better move from there."
    else:
        reason = f"No cube drawn speeds you up, so keep a spare on your way, at {name}."
    return Advice(PlaceCube(colour, city), reason)
