"""The map in words, for those who cannot see the picture."""

from collections.abc import Iterator

from bot.table.wording.text import escape
from engine import State
from engine.base.goods import NEW_CITIES
from engine.base.hexes import EDGES
from engine.board import City, CityKind, Side
from engine.text import listed


def cities_and_track(state: State) -> Iterator[str]:
    for side in Side:
        yield f"**{side.title()}**, from the bottom"
        cities = (city for city in state.board.cities if city.side is side)
        yield from (escape(_city(state, city)) for city in sorted(cities, key=lambda c: c.feet))


def cubes_on_cities(state: State) -> Iterator[str]:
    yield "**Cubes on the mountain**"
    for city in state.board.cities:
        if cubes := state.cubes[city.hex]:
            yield f"{escape(city.name)}: {', '.join(sorted(cubes))}"


def cubes_to_come(state: State) -> Iterator[str]:
    yield "**Still to come**, top cube first"
    for column, cubes in state.display.items():
        if cubes:
            die = NEW_CITIES[column].under if column in NEW_CITIES else column
            city = escape(state.board.name_of(state.columns[column]))
            yield f"{city} ({die[:-1]} {die[-1]}): {', '.join(cubes)}"
    bag = listed(f"{count} {colour}" for colour, count in state.bag.items() if count)
    yield f"**In the bag:** {bag or 'nothing'}"


def _city(state: State, city: City) -> str:
    facts = [city.hex, f"{city.feet:,} ft"]
    facts += ["Base Camp"] * (city.kind is CityKind.BASE)
    facts += ["Death Zone"] * (city.hex in state.board.death_zone)
    sentences = [
        f"{city.name} ({', '.join(facts)}) accepts {listed(state.accepts(city.hex)) or 'no cubes'}."
    ]
    if cubes := state.cubes[city.hex]:
        sentences.append(f"Has {', '.join(sorted(cubes))}.")
    trails = [trail for edge in EDGES if (trail := state.network.follow(city.hex, edge)).hexes]
    if linked := [state.board.name_of(trail.city) for trail in trails if trail.city]:
        sentences.append(f"Linked to {listed(linked)}.")
    sentences += (
        f"Partial track over {listed(trail.hexes)} points at {trail.stop}."
        for trail in trails
        if not trail.city
    )
    return " ".join(sentences)
