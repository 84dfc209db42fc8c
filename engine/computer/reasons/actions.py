"""What an action would change in a plan."""

from collections.abc import Mapping
from typing import NamedTuple

from engine.computer.distances import Cube
from engine.computer.line import Plan
from engine.computer.planner import Planner
from engine.computer.reasons.climbing import first_beyond
from engine.computer.reasons.outline import outline
from engine.rules.move import FEE
from engine.state import Special
from engine.text import listed


class Appraisal(NamedTuple):
    """What taking an action would do."""

    gain: float
    """In moves saved."""
    plan: Plan
    """With the action, if it is one that can be planned for."""
    cubes: Mapping[Cube, float] = {}
    """Those that it might bring or win, and the worth of each."""


def for_selecting(planner: Planner, special: Special, appraisal: Appraisal) -> str:
    if effect := _effect(planner, special, appraisal):
        return f"{special.label} {effect}."
    return f"{special.label} does not change your next trips, but it {_FALLBACKS[special]}."


def for_denying(planner: Planner, special: Special, appraisal: Appraisal) -> str:
    effect = _effect(planner, special, appraisal) or _FALLBACKS[special]
    return f"{special.label} would help a rival even more, so take it first: it {effect}."


def for_bidding(planner: Planner, special: Special, appraisal: Appraisal, denial: float) -> str:
    """`denial` is the gain in keeping the action from a rival."""
    effect = _effect(planner, special, appraisal) or _FALLBACKS[special]
    rival = " before a rival who needs it" if denial > appraisal.gain else ""
    return f"Going first lets you take {special.label}{rival}: it {effect}."


def for_cube(planner: Planner, plan: Plan, cube: Cube) -> str:
    """The planner and its plan are for after the cube is placed."""
    city, colour = cube
    for trip in outline(planner, plan):
        if (trip.leg.route[0], trip.leg.colour) == cube:
            return f"Your {trip.side.title()} climber can use it: {trip}."
    name = planner.state.board.name_of(city)
    return f"No trip of yours can count on what you drew, so keep {colour} as a spare at {name}."


_FALLBACKS: Mapping[Special, str] = {
    Special.SUMMIT_PUSH: "gives you both moves before anyone can take your cubes",
    Special.SHERPA: f"saves the ${FEE} fee if a delivery opens up this turn",
    Special.OXYGEN: "gives you a disc that keeps, for when a trip takes one engine level more",
    Special.RESUPPLY: "lets you put a spare cube on your way",
    Special.TURN_ORDER_PASS: "lets you stay in the next auction once without bidding",
}


def _effect(planner: Planner, special: Special, appraisal: Appraisal) -> str | None:
    """It follows the action's name. None if nothing in the plan would change."""
    trips, name_of = outline(planner, appraisal.plan), planner.state.board.name_of
    best = max(appraisal.cubes, key=appraisal.cubes.__getitem__, default=None)
    match special:
        case Special.SHERPA:
            if deeds := [trip.deed for trip in trips if trip.is_this_turn and trip.leg.colour]:
                return f"saves you ${FEE * len(deeds)} this turn, on {listed(deeds)}"
        case Special.OXYGEN:
            engine = planner.player.engine
            if trip := first_beyond(trips, engine):
                need = f"{trip.deed} takes engine {trip.leg.effort} while yours is {engine}"
                return f"adds 1 to your engine for one move, and {need}"
        case Special.RESUPPLY if best:
            colours = listed((colour for city, colour in appraisal.cubes if city == best[0]), "or")
            is_there = any(climber.at == best[0] for climber in planner.player.climbers)
            use = f"to carry from {name_of(best[0])}{'' if is_there else ' when it gets there'}"
            return f"may draw a {colours} cube for your climber {use}"
        case Special.SUMMIT_PUSH if best:
            return f"gets you the {best[1]} cube at {name_of(best[0])} before a rival can take it"
    return None
