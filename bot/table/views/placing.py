"""The cities for a climber or a Resupply cube: what is there and who is near, likeliest first.

A front may cut a detail short, so its most useful facts lead.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import inf

from bot.table.messages.spans import Name
from engine import Colour, Hex, Reach, State
from engine.text import counted, listed

_ONE_TURNS_TILES = 3
_NEAR = 2
"""In links."""


def base_camps(state: State, names: Sequence[Name], camps: Sequence[Hex]) -> dict[Hex, str]:
    """First those with the most cubes that a turn's track could deliver, less the rivals there."""
    reach, ranked = Reach(state, state.seat), []
    for camp in camps:
        outlets = dict(_outlets(state, reach, camp))
        rivals = [seat for seat in state.order if camp in _standing(state, seat)]
        facts = [f"{colour.title()}: {outlet}" for colour, outlet in outlets.items()]
        if rivals:
            facts.append(f"{listed(_who(state, names, seat) for seat in rivals)} here")
        merit = sum(cube in outlets for cube in state.cubes[camp]) - len(rivals)
        ranked.append((-merit, camp, _sentences(facts) or "No city nearby accepts its cubes."))
    return {camp: detail for _, camp, detail in sorted(ranked)}


def resupply_cities(state: State, names: Sequence[Name], colour: Colour) -> dict[Hex, str]:
    """First those nearest to the player's climbers or a Base Camp, and of those the highest."""
    reach, me = Reach(state, state.seat), state.seat
    own = {me: reach.links_from(_standing(state, me))}
    rivals = {seat: reach.links_from(_standing(state, seat)) for seat in state.order if seat != me}
    camps = state.board.base_camps
    climbing = [c.at for c in state.player.climbers if c.at and not (c.summited and c.at in camps)]
    mine = reach.links_from(climbing or camps)
    cities = sorted(state.board.cities, key=lambda city: (mine.get(city.hex, inf), -city.feet))
    return {
        city.hex: _sentences(
            [
                *_to_the_summit(state, reach, city.hex, colour),
                *_company(state, names, own, city.hex),
                *_company(state, names, rivals, city.hex),
                f"Has {_stock(state.cubes[city.hex])}",
            ]
        )
        for city in cities
    }


def _outlets(state: State, reach: Reach, camp: Hex) -> Iterator[tuple[Colour, str]]:
    """For each cube on a Base Camp, the nearest city that accepts it."""
    found = set()
    for city, tiles in reach.tiles_from(camp, _ONE_TURNS_TILES).items():
        for colour in state.accepts(city):
            if city != camp and colour in state.cubes[camp] and colour not in found:
                found.add(colour)
                yield colour, f"{counted(tiles, 'tile')} to {state.board.name_of(city)}"


def _company(
    state: State, names: Sequence[Name], links: Mapping[int, Mapping[Hex, int]], city: Hex
) -> Iterator[str]:
    for away in range(_NEAR + 1):
        if seats := [seat for seat in links if links[seat].get(city) == away]:
            who = ", ".join(_who(state, names, seat) for seat in seats)
            yield f"{who} {counted(away, 'link')} away" if away else f"{who} here"


def _stock(cubes: Iterable[Colour]) -> str:
    counts = Counter(sorted(cubes)).items()
    return ", ".join(f"{count} {colour}" for colour, count in counts) or "no cubes"


def _to_the_summit(state: State, reach: Reach, city: Hex, colour: Colour) -> Iterator[str]:
    if state.player.summits == len(state.player.climbers):
        return
    summits = {route.summit for route in state.board.routes}
    for end, engine in reach.destinations(city, colour).items():
        if end in summits:
            yield f"Reaches the Summit with engine {engine}"
            return


def _standing(state: State, seat: int) -> list[Hex]:
    return [climber.at for climber in state.players[seat].climbers if climber.at]


def _who(state: State, names: Sequence[Name], seat: int) -> str:
    if seat == state.seat:
        return "You"
    return names[seat].text if names else "A rival"


def _sentences(facts: Sequence[str]) -> str:
    return " ".join(f"{fact}." for fact in facts)
