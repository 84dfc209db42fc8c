"""Reading paths, and filling in the parts that a player may leave out."""

from engine.actions import Build, Path
from engine.base.hexes import EDGES, Hex
from engine.base.network import link_between
from engine.base.refusals import IllegalAction, Rule, counted
from engine.notation.names import places, unclear
from engine.rules.build import builds_left
from engine.rules.track import supplied_cities
from engine.state import Phase, State
from engine.ways import ways_between


def read_build(text: str, state: State) -> Build:
    paths = [path for part in text.split(";") if (path := places(part, state.board))]
    if not paths:
        raise unclear(
            "Say where the track goes: two cities, or a city and then each hex on the way."
        )
    return Build(tuple(_completed(state, path) for path in paths))


def _completed(state: State, named: list[Hex]) -> Path:
    cities = state.board.city_at
    if len(named) == 2 and set(named) <= cities.keys() and state.phase is Phase.BUILD:
        return _cheapest_way(state, *named)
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
    return leads[0] if len(leads) == 1 else ()


def _cheapest_way(state: State, one: Hex, other: Hex) -> Path:
    if ways := ways_between(state, one, other):
        return ways[0].path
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
