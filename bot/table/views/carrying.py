"""Where cubes can be carried: why none can, and what a build would change."""

from collections.abc import Iterator, Sequence

from bot.table.messages.spans import Name, Strong, Words, item
from engine import Carry, Colour, Hex, Reach, State
from engine.text import counted, listed

_MOST_OPENINGS = 4
_FURTHEST_GAP = 6


def cubes_beside(state: State, seat: int) -> Words:
    """Everywhere that the seat's climbers could take each cube, whatever the engine."""
    player, reach = state.players[seat], Reach(state, seat)
    carries, entries = reach.carries(), list[Words]()
    for climber in player.climbers:
        if climber.at is None:
            continue
        place = state.board.name_of(climber.at)
        for colour in sorted(set(state.cubes[climber.at])):
            ends = [_end(state, c) for c in carries if (c.side, c.colour) == (climber.side, colour)]
            where = f" to {', '.join(ends)}" if ends else _gap(state, reach, climber.at, colour)
            entries.append(item(f"{place}: {colour}{where}"))
        if not state.cubes[climber.at]:
            entries.append(item(f"{place}: no cubes"))
    means = f"You have engine {player.engine} and {player.oxygen} oxygen."
    heading = Strong("Your cubes"), f", with the engine that each trip takes. {means}"
    return (heading, entries) if entries else ()


def why_no_delivery(state: State) -> Iterator[Words]:
    """For each climber that has none, of the seat that is due."""
    player, reach = state.player, Reach(state, state.seat)
    carries = reach.carries()
    for climber in player.climbers:
        city = climber.at or ""
        place, colours = state.board.name_of(city), sorted(set(state.cubes.get(city, ())))
        easiest = next((carry for carry in carries if carry.side is climber.side), None)
        reasons = []
        if not colours:
            reasons.append(f"{place} has no cubes")
        elif city not in reach.efforts:
            reasons.append(f"{place} has no link")
        elif easiest is None:
            reasons.append(f"no city joined to {place} accepts {listed(colours, 'or')}")
        else:
            if easiest.engine > player.engine + player.oxygen:
                reasons.append(f"{_cargo(state, easiest)} takes engine {easiest.engine}")
            if player.cash < reach.fee:
                reasons.append(f"you cannot pay the ${reach.fee} fee")
        if reasons:
            yield item(f"Your {climber.side.title()} climber has no delivery: {listed(reasons)}.")


def opened(before: Sequence[Carry], after: State, seat: int) -> list[Carry]:
    """The deliveries that new track makes possible for a seat, or easier."""
    old = set(before)
    return [carry for carry in Reach(after, seat).carries() if carry not in old]


def openings(before: State, after: State, names: Sequence[Name]) -> Words:
    """What a build does for everyone's climbers, the builder's first."""
    builder, entries = before.seat, list[Words]()
    for seat in sorted(before.order, key=lambda seat: seat != builder):
        if carries := opened(Reach(before, seat).carries(), after, seat):
            who = "You" if seat == builder else names[seat]
            entries.append(item(who, f": {_some(after, seat, carries)}."))
        elif seat == builder:
            entries.append(item("You: none."))
    if entries == [item("You: none.")]:
        return "\nIt opens no delivery from where any climber stands."
    return "\nDeliveries that it opens, from where the climbers stand:", entries


def briefly(state: State, seat: int, carry: Carry) -> str:
    """As in "red to Sagarmatha (summits, engine 4)". It "needs" an engine that the seat lacks."""
    player = state.players[seat]
    lacking = carry.engine - player.engine - player.oxygen
    engine = f"needs engine {carry.engine}" if lacking > 0 else f"engine {carry.engine}"
    return f"{_cargo(state, carry)} ({', '.join(filter(None, (carry.milestone, engine)))})"


def _some(state: State, seat: int, carries: Sequence[Carry]) -> str:
    ranked = sorted(carries, key=lambda carry: carry.milestone is None)
    shown = [briefly(state, seat, carry) for carry in ranked[:_MOST_OPENINGS]]
    hidden = len(carries) - len(shown)
    return listed([*shown, f"{hidden} more"] if hidden else shown)


def _cargo(state: State, carry: Carry) -> str:
    return f"{carry.colour} to {state.board.name_of(carry.to)}"


def _end(state: State, carry: Carry) -> str:
    feat = f", {carry.milestone}" if carry.milestone else ""
    return f"{state.board.name_of(carry.to)} ({carry.engine}{feat})"


def _gap(state: State, reach: Reach, city: Hex, colour: Colour) -> str:
    for other, tiles in reach.tiles_from(city, _FURTHEST_GAP).items():
        if tiles and colour in state.accepts(other):
            return f" needs {counted(tiles, 'tile')} to {state.board.name_of(other)}"
    return " has nowhere to go"
