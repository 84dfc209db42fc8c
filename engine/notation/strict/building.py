"""Reading paths, and filling in the parts that a player may leave out."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import pairwise

from engine.actions import Build, Path
from engine.base.hexes import EDGES, Hex
from engine.base.network import link_between
from engine.base.refusals import IllegalAction, Rule
from engine.notation.names import places, unclear
from engine.rules.build import builds_left, construct
from engine.rules.track import supplied_cities
from engine.state import Phase, State
from engine.text import counted, listed
from engine.ways import Way, ways_linking


def read_build(text: str, state: State) -> Build:
    parts = [named for part in text.split(";") if (named := places(part, state.board))]
    if not parts:
        raise unclear(
            "Say where the track goes: two cities, or a city and then each hex on the way."
        )
    return build_through(state, parts)


def build_through(state: State, parts: Iterable[list[Hex]]) -> Build:
    """Each part is a path, or cities alone, which are then linked in the cheapest way."""
    paths: list[Path] = []
    for named in parts:
        if (
            state.phase is Phase.BUILD
            and len(named) > 1
            and set(named) <= state.board.city_at.keys()
        ):
            for one, other in pairwise(named):
                paths += _cheapest_way(_once_built(state, paths), one, other).build.paths
        else:
            paths.append(_completed(state, named))
    return Build(tuple(paths))


def _once_built(state: State, paths: list[Path]) -> State:
    """The position that a later link starts from. Faults in these paths are for the rules."""
    with suppress(IllegalAction):
        state, _ = construct(state, Build(tuple(paths)))
    return state


def _completed(state: State, named: list[Hex]) -> Path:
    cities = state.board.city_at
    if named[0] not in cities:
        return (*_track_leading_to(state, named[0], list(cities)), *named)
    if len(named) > 1 and state.board.grid.edge_toward(*named[:2]) is None:
        return (*(_track_leading_to(state, named[1], named[:1]) or named[:1]), *named[1:])
    return tuple(named)


def _track_leading_to(state: State, place: Hex, starts: list[Hex]) -> Path:
    """The one partial link from these cities that crosses or points at a hex, up to that hex."""
    leads = []
    for city in starts:
        for edge in EDGES:
            trail = state.network.follow(city, edge)
            hexes = (*trail.hexes, trail.stop)
            if trail.hexes and trail.city is None and place in hexes:
                leads.append((city, *trail.hexes[: hexes.index(place)]))
    if len(leads) > 1:
        options = (f'"{" ".join(map(state.board.name_of, (*lead, place)))}"' for lead in leads)
        raise unclear(f"More than one track leads to {place}. Start with {listed(options, 'or')}.")
    return leads[0] if leads else ()


def _cheapest_way(state: State, one: Hex, other: Hex) -> Way:
    if ways := ways_linking(state, one, other):
        return ways[0]
    names = f"{state.board.name_of(one)} and {state.board.name_of(other)}"
    if one == other:
        problem = "A link joins two different cities."
    elif link_between(one, other) in state.links:
        problem = f"{names} are already linked."
    elif not {one, other} <= state.board.takes_track:
        raise IllegalAction("No track enters a Summit: claim its route instead.", Rule.SUMMIT)
    elif supplied_cities(state).isdisjoint((one, other)):
        problem = f"{names} are both cut off from the Base Camps. Start from a city linked to one."
    else:
        problem = (
            f"There is no way to link {names} with {counted(builds_left(state), 'build')} and "
            f"${state.player.cash}. To build part of the way, name the hexes."
        )
    raise IllegalAction(problem, Rule.BUILDING)
