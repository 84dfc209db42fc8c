"""The map in words, for those who cannot see the picture."""

from collections.abc import Iterator

from bot.table.messages.spans import Strong, Words
from engine import Hex, Side, State
from engine.text import listed


def cities_and_track(state: State) -> Iterator[Words]:
    for side in Side:
        yield Strong(side.title()), ", from the bottom"
        cities = (city for city in state.board.cities if city.side is side)
        yield from (_city(state, city.hex) for city in sorted(cities, key=lambda c: c.feet))


def cubes_on_cities(state: State) -> Iterator[Words]:
    yield Strong("Cubes on the mountain")
    for city in state.board.cities:
        if cubes := state.cubes[city.hex]:
            yield f"{city.name}: {', '.join(sorted(cubes))}"


def cubes_to_come(state: State) -> Iterator[Words]:
    yield Strong("Still to come"), ", top cube first"
    for column, cubes in state.display.items():
        if cubes:
            city = state.board.name_of(state.columns[column])
            yield f"{city} ({state.die_for(column)}): {', '.join(cubes)}"
    bag = listed(f"{count} {colour}" for colour, count in state.bag.items() if count)
    yield Strong("In the bag:"), f" {bag or 'nothing'}"


def tiles_in_the_box(state: State) -> Iterator[Words]:
    yield Strong("Tiles left in the box")
    for shape, left in state.tiles_left.items():
        yield f"{shape.name.capitalize()}: {left} of {shape.copies}"


def _city(state: State, place: Hex) -> str:
    board, city = state.board, state.board.city_at[place]
    facts = [place, f"{city.feet:,} ft"]
    facts += ["Base Camp"] * (place in board.base_camps)
    facts += ["Death Zone"] * (place in board.death_zone)
    accepted = listed(state.accepts(place)) or "no cubes"
    sentences = [f"{city.name} ({', '.join(facts)}) accepts {accepted}."]
    if cubes := state.cubes[place]:
        sentences.append(f"Has {', '.join(sorted(cubes))}.")
    trails = state.trails_from(place)
    if linked := [board.name_of(trail.city) for trail in trails if trail.city]:
        sentences.append(f"Linked to {listed(linked)}.")
    sentences += (
        f"Partial track over {listed(trail.hexes)} points at {trail.stop}."
        for trail in trails
        if not trail.city
    )
    return " ".join(sentences)
