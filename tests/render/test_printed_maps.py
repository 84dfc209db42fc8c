"""What a printed map may add: walls, and a city's own Death Zone mark and goods shade."""

import pytest
from msgspec import UNSET

from engine import Phase, Side, shipped_board
from engine.board import Shade
from render import Focus, alt, svg
from render.board import board_image, empty_board_image
from render.board.panels import halves
from render.changes import changes_since
from render.charts.altitudes import death_zone_line
from render.close_up import close_up_image, view
from render.geometry import lay_out
from render.palette import WALL
from tests.engine.builder import CORNICE, ICEFALL, KHUMBU, LHO_LA, Game

BALCONY = "C5"


def is_black(image, at):
    return image.getpixel(tuple(map(round, at))) == WALL


@pytest.mark.parametrize("side", [None, Side.NEPAL])
def test_a_wall_is_drawn_clear_of_a_citys_climbers_and_halo(seats, side):
    game = Game(Phase.BUILD, players=4).walls("C12 D12", "Khumbu F12")
    before, state = game.state, game.cubes(KHUMBU, "red").state

    image = board_image(state, seats, caption="", since=before, side=side)

    layout = lay_out(state.board, side)
    assert is_black(image, layout.beyond("C12", 2, 0.5))
    assert not is_black(image, layout.beyond("C12", 1, 0.5))
    assert is_black(image, layout.beyond(KHUMBU, 0, 0.66))


def test_a_wall_is_drawn_on_the_empty_board():
    board = Game(Phase.BUILD).walls("C12 D12").state.board

    assert is_black(empty_board_image(board), lay_out(board, None).beyond("C12", 2, 0.5))
    assert alt.describe_board(board).endswith("Track cannot cross its 1 thick line.")


@pytest.mark.parametrize(
    ("walls", "pixels"),
    [(["Icefall F10"], 900), (["Icefall F10", "Icefall F12"], 1800), (["E9 E10"], 400)],
)
def test_climbers_hide_no_wall_in_a_close_up(seats, walls, pixels):
    game = Game(Phase.BUILD, players=4).walls(*walls)
    for seat in range(4):
        game.climber(seat, ICEFALL)
    focus, changes = Focus(about=(ICEFALL, "F12")), changes_since(None, game.state)

    image = close_up_image(view.compose(game.state, seats, focus, changes), "", is_trial=False)

    black = sum(count for count, ink in image.getcolors(1 << 24) if ink == WALL)
    assert black > pixels


def test_the_page_draws_open_walls_once_and_a_citys_with_the_city(seats):
    state = Game(Phase.BUILD).walls("C12 D12", "Khumbu F12").state
    pieces = svg.pieces(state, seats[:3], None)

    page = svg.whole(state.board, pieces, {}, "")

    assert '<use href="#walls"/>' in pieces
    assert '<use href="#walls"/>' in svg.empty_cities(state.board)
    assert (pieces.count('stroke="#000000"'), page.count('stroke="#000000"')) == (1, 2)


def test_a_hex_says_which_of_its_sides_are_walled():
    board = Game(Phase.BUILD).walls("E12 F12", "Khumbu F12").state.board

    assert alt.describe_ground(board, "F12") == "F12, thick line toward Khumbu and E12"
    assert alt.describe_ground(board, KHUMBU) == "Khumbu, F13, Base Camp, thick line toward F12"


@pytest.mark.parametrize(
    ("city", "mark", "height", "line"),
    [
        (CORNICE, UNSET, 28_000, 28_000),
        (CORNICE, True, 28_000, 28_000),
        (CORNICE, False, None, (28_704 + 28_839) // 2),
        (BALCONY, True, None, (25_938 + 27_600) // 2),
        (LHO_LA, True, None, None),
    ],
)
def test_the_death_zone_is_given_a_height_only_where_that_is_true(city, mark, height, line):
    state = Game(Phase.BUILD).city(city, death_zone=mark).state

    assert state.board.death_zone_height == height
    assert death_zone_line([state], Side.NEPAL) == line


def test_the_goods_display_names_a_side_only_if_it_keeps_to_one_shade():
    game = Game(Phase.BUILD)
    assert halves(game.state.board) == [("nepal", "light"), ("tibet", "dark")]

    game.city(ICEFALL, shade=Shade.DARK).city("M11", shade=Shade.LIGHT)
    assert halves(game.state.board) == [("light", "light"), ("dark", "dark")]

    for city in shipped_board().cities:
        game.city(city.hex, shade=Shade.DARK if city.side is Side.NEPAL else Shade.LIGHT)
    assert halves(game.state.board) == [("nepal", "dark"), ("tibet", "light")]
