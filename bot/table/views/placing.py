"""The cities for a climber or a Resupply cube: what is there and who is near, likeliest first."""

from collections.abc import Iterator, Mapping, Sequence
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
        facts = [f"{listed(_who(state, names, seat) for seat in rivals)} here"] if rivals else []
        facts += (f"{colour}: {outlet}" for colour, outlet in outlets.items())
        merit = sum(cube in outlets for cube in state.cubes[camp]) - len(rivals)
        ranked.append((-merit, camp, _sentences(facts) or "No city nearby accepts its cubes."))
    return {camp: detail for _, camp, detail in sorted(ranked)}


def resupply_cities(state: State, names: Sequence[Name], colour: Colour) -> dict[Hex, str]:
    """First those nearest to the player's own climbers, and of those the highest."""
    reach, me = Reach(state, state.seat), state.seat
    seats = sorted(state.order, key=lambda seat: seat != me)
    links = {seat: reach.links_from(_standing(state, seat)) for seat in seats}
    camps = state.board.base_camps
    mine = reach.links_from(
        c.at for c in state.player.climbers if c.at and not (c.summited and c.at in camps)
    )
    cities = sorted(state.board.cities, key=lambda city: (mine.get(city.hex, inf), -city.feet))
    return {
        city.hex: _sentences(
            [
                f"has {', '.join(sorted(state.cubes[city.hex])) or 'no cubes'}",
                *_company(state, names, links, city.hex),
                *_onward(state, reach, city.hex, colour),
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


def _onward(state: State, reach: Reach, city: Hex, colour: Colour) -> Iterator[str]:
    summits = {route.summit for route in state.board.routes}
    for end, engine in reach.destinations(city, colour).items():
        if end in summits:
            yield f"reaches the Summit with engine {engine}"
            return


def _standing(state: State, seat: int) -> list[Hex]:
    return [climber.at for climber in state.players[seat].climbers if climber.at]


def _who(state: State, names: Sequence[Name], seat: int) -> str:
    if seat == state.seat:
        return "You"
    return names[seat].text if names else "A rival"


def _sentences(facts: Sequence[str]) -> str:
    return " ".join(f"{fact[0].upper()}{fact[1:]}." for fact in facts)
