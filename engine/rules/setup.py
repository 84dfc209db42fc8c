"""Laying out a new game."""

from itertools import islice

from engine.base.goods import ALL_CUBES, NEW_CITIES, NUMBERED_COLUMN_CUBES, Colour
from engine.board import Board, CityKind
from engine.chance import Chance, sample
from engine.state import Phase, Player, State

PLAYER_COUNTS = range(2, 5)
"""How many can play."""
LAST_TURN = 30
"""The turn limit, unless a game sets its own."""

_NEWCOMER = Player(cash=10, shares=2, engine=1)


def lay_out(board: Board, players: int, chance: Chance, last_turn: int) -> State:
    if players not in PLAYER_COUNTS:
        raise ValueError(f"Everest takes 2 to 4 players, not {players}.")
    order = tuple(sample(chance, 0, "order", range(players), players))
    sites = [city.hex for city in board.cities if city.kind is CityKind.NEW]
    letters = sample(chance, 0, "new cities", list(NEW_CITIES), len(sites))

    every_cube = [colour for colour, count in ALL_CUBES.items() for _ in range(count)]
    bag = iter(sample(chance, 0, "cubes", every_cube, len(every_cube)))
    cubes = {city.hex: tuple(islice(bag, city.cubes)) for city in board.cities}
    numbered = sorted(city.column for city in board.cities if city.column)
    display = {column: tuple(islice(bag, NUMBERED_COLUMN_CUBES)) for column in numbered}
    display |= {letter: (next(bag),) for letter in sorted(letters)}
    left_over = list(bag)

    return State(
        board=board,
        turn=1,
        last_turn=last_turn,
        phase=Phase.SHARES,
        players=(_NEWCOMER,) * players,
        order=order,
        queue=order,
        new_cities=dict(zip(sites, letters, strict=True)),
        cubes=cubes,
        display=display,
        bag={colour: left_over.count(colour) for colour in Colour},
    )
