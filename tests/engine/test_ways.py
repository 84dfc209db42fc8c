"""The search for links against brute force, on a board small enough to try every lay."""

from random import Random

import pytest
from msgspec.structs import replace

from engine import Board, Phase, SecretChance, Side, legal_moves, new_game
from engine.actions import Lay
from engine.analysis.links import cheapest_ways, ways_linking
from engine.base.track import BOX, left_in_box, link_between
from engine.board import City, CityKind, SummitRoute
from engine.rules.build import construct
from engine.rules.tiles import supplied_cities
from tests.engine.playouts import with_walls
from tests.engine.transcript import all_positions

FOOTHILLS = Board(
    name="Foothills",
    first_column_low=False,
    death_zone_above=28000,
    rows=(
        "@..@",
        ".#..",
        "..@.",
        "@...",
    ),
    cities=(
        City("A1", "Camp", Side.NEPAL, 1000, CityKind.BASE),
        City("D1", "Ridge", Side.NEPAL, 2000, CityKind.STEP),
        City("C3", "Col", Side.NEPAL, 3000, CityKind.STEP),
        City("A4", "Spur", Side.NEPAL, 4000, CityKind.STEP),
    ),
    routes=tuple(SummitRoute(side, "D4", (), "D4") for side in Side),
)


def foothills(tiles=None, cash=20, built=(), board=FOOTHILLS):
    state = new_game(board, 2, SecretChance("ways")).with_player(0, cash=cash)
    state = replace(state, phase=Phase.BUILD, queue=(0,), tiles=tiles or {}, built=built)
    return replace(state, links=tuple(state.network.links()))


def cluttered(seed, board=FOOTHILLS):
    random, state = Random(seed), foothills(board=board)
    for _ in range(seed):
        if lays := legal_lays(state):
            state = foothills(construct(state, random.choice(lays))[0].tiles, board=board)
    return state


def legal_lays(state):
    return [move for move in legal_moves(state) if isinstance(move, Lay)]


def prices_by_brute_force(state, most_tiles=3):
    """The lowest price of each link that legal lays can bring from a supplied city."""
    supplied, prices, reached = supplied_cities(state), {}, [state]
    for _ in range(most_tiles):
        following = (construct(each, lay)[0] for each in reached for lay in legal_lays(each))
        reached = {frozenset(each.tiles.items()): each for each in following}.values()
        for after in reached:
            for link in set(after.links) - set(state.links):
                if not supplied.isdisjoint(link):
                    prices.setdefault(link, state.player.cash - after.player.cash)
    return prices


def prices_found(state):
    prices = {}
    for way in cheapest_ways(state):
        link = link_between(way.path[0], way.path[-1])
        after, _ = construct(state, way.build)
        assert link in after.links
        assert link not in prices
        assert way.cost == state.player.cash - after.player.cash
        prices[link] = way.cost
    assert list(prices.values()) == sorted(prices.values())
    return prices


@pytest.mark.parametrize("seed", range(0, 16, 2))
def test_every_link_is_found_at_its_lowest_price(seed):
    state = cluttered(seed)

    assert prices_found(state) == prices_by_brute_force(state)


@pytest.mark.parametrize("seed", range(8))
def test_every_link_is_found_at_its_lowest_price_among_walls(seed):
    state = cluttered(seed, with_walls(FOOTHILLS, 6, seed))

    assert prices_found(state) == prices_by_brute_force(state)


@pytest.mark.parametrize("left", [0, 1])
@pytest.mark.parametrize("seed", [0, 2, 4])
def test_every_link_is_found_when_straights_and_gentle_curves_run_out(seed, left):
    tiles = cluttered(seed).tiles
    for shape in BOX[:2]:
        surplus = left_in_box(tiles.values())[shape] - left
        tiles = tiles | {f"off the board: {shape.name} {n}": shape.tracks for n in range(surplus)}
    state = foothills(tiles)

    assert prices_found(state) == prices_by_brute_force(state)


def test_every_one_tile_link_is_found_in_real_games():
    building = [state for state in all_positions() if state.phase is Phase.BUILD]

    for state in building[::10]:
        cheap = {link: price for link, price in prices_found(state).items() if price == 3}
        assert cheap == prices_by_brute_force(state, most_tiles=1)


@pytest.mark.parametrize(
    ("means", "prices"),
    [
        ({"cash": 2}, {}),
        ({"cash": 6}, {("A1", "A4"): 6, ("A1", "C3"): 6, ("A1", "D1"): 6}),
        ({"built": ("B1",)}, {("A1", "A4"): 6}),
        ({"built": ("D3", "D4")}, {}),
    ],
)
def test_ways_are_within_the_cash_and_builds_left(means, prices):
    state = foothills(**means)

    assert prices_found(state) == prices_by_brute_force(state) == prices


def test_a_partial_link_is_turned_aside_when_that_is_the_only_way():
    state = foothills(
        {
            "A2": ((0, 3),),
            "A3": ((0, 2),),
            "B1": ((1, 5),),
            "C1": ((2, 4),),
            "C2": ((1, 3),),
            "D2": ((0, 3), (4, 5)),
            "D3": ((4, 5),),
        }
    )

    [way] = ways_linking(state, "A4", "D1")

    assert way.build.paths == (("D1", "D2", "D3", "C4", "B4", "A4"), ("C3", "D3", "D4"))
    assert ("A4", "D1") in construct(state, way.build)[0].links


def test_ways_between_two_cities_come_cheapest_first_whichever_is_named_first():
    ways = ways_linking(foothills(), "A1", "A4")

    assert [way.path for way in ways] == [
        ("A1", "A2", "A3", "A4"),
        ("A1", "B1", "A2", "A3", "A4"),
        ("A1", "A2", "A3", "B3", "A4"),
    ]
    assert ways_linking(foothills(), "A4", "A1") == ways


def test_a_way_between_two_supplied_cities_is_not_listed_again_backwards():
    state = foothills({"A2": ((0, 3),), "A3": ((0, 3),), "B1": ((2, 5),), "C2": ((3, 5),)})
    assert {"A4", "C3"} <= supplied_cities(state)

    paths = [way.path for way in ways_linking(state, "A4", "C3")]

    assert paths
    assert not any(path[::-1] in paths for path in paths)


def test_cities_that_are_already_linked_have_no_ways():
    assert ways_linking(foothills({"A2": ((0, 3),), "A3": ((0, 3),)}), "A1", "A4") == []
