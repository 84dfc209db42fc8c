import pytest

from engine import Colour, SecretChance, Side, new_game, shipped_board
from engine.base.hexes import Grid
from engine.board import Board, City, CityKind, SummitRoute
from render import SeatColour, SeatLabel


@pytest.fixture
def seats():
    return [
        SeatLabel(name, colour)
        for name, colour in zip(("Tenzing", "Junko", "Wanda", "Reinhold"), SeatColour, strict=False)
    ]


@pytest.fixture
def start():
    return new_game(shipped_board(), 4, SecretChance("pictures"))


@pytest.fixture
def plain_board():
    """Makes open ground of any size, with a camp, a Step and a numbered Summit at either edge."""

    def make(columns, rows, *, first_column_low):
        labels = Grid(columns, rows, first_column_low=first_column_low).labels
        symbols = dict.fromkeys(labels.values(), ".")
        cities, routes = [], []
        for side, column, name in ((Side.NEPAL, 0, "Ω" * 40), (Side.TIBET, columns - 1, "大本营")):
            summit, via, step, camp = (labels[column, row] for row in (0, 1, 2, rows - 1))
            cities += [
                City(camp, name, side, 9_000, CityKind.BASE, (Colour.RED, Colour.BLUE), cubes=4),
                City(step, f"{side} step", side, 28_500, CityKind.STEP),
                City(summit, f"{side} top", side, 29_000, CityKind.SUMMIT, tuple(Colour), 6),
            ]
            routes.append(SummitRoute(side, step, (via,), summit))
            symbols |= {summit: "@", via: "=", step: "@", camp: "@"}
        lines = ("".join(symbols[labels[x, y]] for x in range(columns)) for y in range(rows))
        return Board("Plain", first_column_low, 28_000, tuple(lines), tuple(cities), tuple(routes))

    return make
