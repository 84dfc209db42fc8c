"""The mountain: what is printed on the board and never changes."""

from collections.abc import Mapping
from enum import StrEnum
from functools import cached_property
from typing import TypeAlias

from msgspec import UNSET, Struct, UnsetType

from engine.base.goods import NUMBERED_COLUMN_CUBES, Colour
from engine.base.hexes import Grid, Hex
from engine.base.track import Link, link_between

Wall: TypeAlias = tuple[Hex, Hex]
"""The two hexes, in sorted order, on either side of a thick line that track may not cross."""


class Side(StrEnum):
    NEPAL = "nepal"
    TIBET = "tibet"


class Shade(StrEnum):
    """A half of the goods display."""

    LIGHT = "light"
    DARK = "dark"


class Terrain(StrEnum):
    """What is printed on a hex, by its symbol in a board file."""

    OPEN = "."
    DEATH_ZONE = "x"
    IMPASSABLE = "#"
    CITY = "@"
    ROUTE = "="
    SKY = "_"


class CityKind(StrEnum):
    """A city's part in the game."""

    BASE = "base"
    NUMBERED = "numbered"
    NEW = "new"
    STEP = "step"
    SUMMIT = "summit"


class City(Struct, frozen=True):
    """A city as it is printed."""

    hex: Hex
    name: str
    side: Side
    feet: int
    kind: CityKind
    colours: tuple[Colour, ...] = ()
    """Empty for a New City, whose colour comes with its tile: see `State.accepts`."""
    number: int | None = None
    cubes: int = 0
    """How many it starts with."""
    death_zone: bool | UnsetType = UNSET
    """Unset if its feet decide."""
    shade: Shade | UnsetType = UNSET
    """Unset if its side decides: light in Nepal, and dark in Tibet."""

    @property
    def half(self) -> Shade:
        """The half of the goods display that any goods column of its own is in."""
        usual = Shade.LIGHT if self.side is Side.NEPAL else Shade.DARK
        return usual if self.shade is UNSET else self.shade

    @property
    def column(self) -> str | None:
        """The name of its column in the goods display, such as "light3", if it has one."""
        return None if self.number is None else f"{self.half}{self.number}"


class SummitRoute(Struct, frozen=True):
    """The printed link from a Step up to a Summit, which each player must claim to use."""

    side: Side
    step: Hex
    via: tuple[Hex, ...]
    summit: Hex

    @property
    def link(self) -> Link:
        return link_between(self.step, self.summit)


class Board(Struct, frozen=True, dict=True, cache_hash=True, omit_defaults=True):
    name: str
    first_column_low: bool
    death_zone_above: int
    rows: tuple[str, ...]
    """One `Terrain` symbol for each hex."""
    cities: tuple[City, ...]
    routes: tuple[SummitRoute, ...]
    walls: tuple[Wall, ...] = ()

    @property
    def version(self) -> int:
        """The first version of the board file's format that can hold this board."""
        marks = (mark for city in self.cities for mark in (city.death_zone, city.shade))
        return 2 if self.walls or any(mark is not UNSET for mark in marks) else 1

    @cached_property
    def grid(self) -> Grid:
        return Grid(len(self.rows[0]), len(self.rows), first_column_low=self.first_column_low)

    @cached_property
    def terrain(self) -> Mapping[Hex, Terrain]:
        places = self.grid.places.items()
        return {label: Terrain(self.rows[row][column]) for label, (column, row) in places}

    @cached_property
    def city_at(self) -> Mapping[Hex, City]:
        return {city.hex: city for city in self.cities}

    @cached_property
    def ground(self) -> frozenset[Hex]:
        """The hexes that take a tile."""
        buildable = (Terrain.OPEN, Terrain.DEATH_ZONE)
        return frozenset(label for label, kind in self.terrain.items() if kind in buildable)

    @cached_property
    def takes_track(self) -> frozenset[Hex]:
        """The hexes that track may point into."""
        return self.ground | (self.city_at.keys() - self.summits)

    @cached_property
    def _walls(self) -> frozenset[Wall]:
        return frozenset(self.walls)

    @cached_property
    def exits(self) -> Mapping[Hex, tuple[Hex | None, ...]]:
        """For each edge of each hex, the hex that track leaving by it enters, if track may."""
        walls = self._walls

        def entered(start: Hex, end: Hex | None) -> Hex | None:
            is_open = end in self.takes_track and end and link_between(start, end) not in walls
            return end if is_open else None

        return {
            place: tuple(entered(place, each) for each in around)
            for place, around in self.grid.neighbours.items()
        }

    @cached_property
    def base_camps(self) -> tuple[Hex, ...]:
        return tuple(city.hex for city in self.cities if city.kind is CityKind.BASE)

    @cached_property
    def summits(self) -> frozenset[Hex]:
        return frozenset(city.hex for city in self.cities if city.kind is CityKind.SUMMIT)

    @cached_property
    def death_zone(self) -> frozenset[Hex]:
        return frozenset(
            city.hex
            for city in self.cities
            if (city.feet > self.death_zone_above if city.death_zone is UNSET else city.death_zone)
        )

    @property
    def death_zone_height(self) -> int | None:
        """The height that the Death Zone lies above, unless a city is marked against its own."""
        above = {city.hex for city in self.cities if city.feet > self.death_zone_above}
        return self.death_zone_above if above == self.death_zone else None

    @property
    def cubes_needed(self) -> int:
        """How many cubes set-up takes, for the cities and the goods display."""
        columns = sum(city.number is not None for city in self.cities)
        lettered = sum(city.kind is CityKind.NEW for city in self.cities)
        return sum(city.cubes for city in self.cities) + NUMBERED_COLUMN_CUBES * columns + lettered

    def camps_on(self, side: Side) -> list[Hex]:
        return [camp for camp in self.base_camps if self.city_at[camp].side is side]

    def is_down(self, start: Hex, end: Hex) -> bool:
        return self.city_at[end].feet < self.city_at[start].feet

    def route(self, side: Side) -> SummitRoute:
        return next(route for route in self.routes if route.side is side)

    def walled_off(self, place: Hex) -> list[Hex]:
        """The neighbours of a hex that lie beyond a wall, clockwise from the top."""
        around = filter(None, self.grid.neighbours[place])
        return [each for each in around if link_between(place, each) in self._walls]

    def name_of(self, place: Hex) -> str:
        """A city's name, or any other hex's label."""
        return self.city_at[place].name if place in self.city_at else place

    def effort(self, start: Hex, end: Hex) -> int:
        """The engine levels that the link between two cities takes."""
        return 2 if start in self.death_zone or end in self.death_zone else 1
