"""Whether climbers could get up a board and down again, given all the track they could want."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping

from engine.base.hexes import Hex
from engine.board import Board, City, CityKind, Terrain
from engine.boards.problems import about


def climbing_problems(board: Board) -> Iterator[str]:
    """A city that is on the map but not in the list has the benefit of every doubt."""
    cities = [city for city in board.city_at.values() if _is_marked(board, city.hex)]
    linkable = _linkable(board)
    unlisted = linkable.keys() - board.city_at.keys()
    steps = {route.step for route in board.routes}.intersection(city.hex for city in cities)

    cut_off = set()
    for step in (city for city in cities if city.hex in steps and city.kind is CityKind.STEP):
        camps = [city for city in cities if city.kind is CityKind.BASE and city.side is step.side]
        reach = _spread(step.hex, linkable.__getitem__)
        stranded = [camp for camp in camps if camp.hex not in reach]
        if stranded and stranded == camps and reach.isdisjoint(unlisted):
            cut_off.add(step.hex)
            yield (
                f"{about(step.name, step.hex)} cannot be reached: no track can join it to a Base "
                f"Camp in {step.side.title()}. A link needs open ground between its two cities."
            )
        elif stranded != camps:
            for camp in stranded:
                yield (
                    f"{about(camp.name, camp.hex)} has no way up: "
                    f"no track can join it to {about(step.name, step.hex)}."
                )

    for city in cities:
        is_camp = city.kind not in (CityKind.BASE, CityKind.SUMMIT) and city.hex not in cut_off
        if is_camp and not any(_may_be_lower(board, other, city) for other in linkable[city.hex]):
            yield (
                f"{about(city.name, city.hex)} has no way down: "
                f"no track can link it to a city lower than its {city.feet:,} ft."
            )


def _is_marked(board: Board, place: Hex) -> bool:
    return board.terrain.get(place) is Terrain.CITY


def _may_be_lower(board: Board, place: Hex, city: City) -> bool:
    return place not in board.city_at or board.city_at[place].feet < city.feet


def _linkable(board: Board) -> Mapping[Hex, set[Hex]]:
    """The cities that one link could join to each: those on the edge of the same open ground."""

    def around(place: Hex) -> Iterator[Hex]:
        return filter(None, board.grid.neighbours[place])

    summits = {city.hex for city in board.cities if city.kind is CityKind.SUMMIT}
    linkable: dict[Hex, set[Hex]] = defaultdict(set)
    ground = set(board.ground)
    while ground:
        field = _spread(ground.pop(), lambda place: board.ground.intersection(around(place)))
        ground -= field
        edge = {other for place in field for other in around(place) if _is_marked(board, other)}
        edge -= summits
        for city in edge:
            linkable[city] |= edge - {city}
    return linkable


def _spread(start: Hex, onward: Callable[[Hex], Iterable[Hex]]) -> set[Hex]:
    reached, frontier = {start}, [start]
    while frontier:
        found = set(onward(frontier.pop())) - reached
        reached |= found
        frontier += found
    return reached
