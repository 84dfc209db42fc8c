"""What differs between one picture and the next."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from engine import Climb, Colour, Hex, Side, State


class Changes(NamedTuple):
    tiles: list[Hex]
    cubes: Mapping[Hex, Counter[Colour]]
    climbs: list[Climb]
    claims: list[tuple[int, Side]]


def changes_since(since: State | None, state: State) -> Changes:
    since = since or state
    seen_climbs = Counter(since.climbs if since.turn == state.turn else ())
    arrivals = {
        city: Counter(cubes) - Counter(since.cubes[city])
        for city, cubes in state.cubes.items()
        if cubes != since.cubes[city]
    }
    return Changes(
        tiles=[place for place, tile in state.tiles.items() if since.tiles.get(place) != tile],
        cubes={city: cubes for city, cubes in arrivals.items() if cubes},
        climbs=list((Counter(state.climbs) - seen_climbs).elements()),
        claims=[
            (seat, side)
            for seat, player in enumerate(state.players)
            for side in player.claims
            if side not in since.players[seat].claims
        ],
    )
