"""A suggestion's label, which a client may send in place of its value, means that value."""

from contextlib import suppress
from itertools import cycle, pairwise

import pytest
from msgspec.structs import replace

from bot.table.requests.suggestions import city_options, move_options
from bot.table.wording.choices import UNLISTED_ROUTES, describe, detour
from bot.table.wording.labels import label_for
from bot.table.wording.move_codes import code_for, exact_code, move_named
from engine import Colour, IllegalAction, Phase, Side, notate, parse_action
from engine.actions import Deliver, Lay
from engine.rules.build import construct
from tests.engine.builder import NEPAL_ASCENT, Game
from tests.engine.playouts import playout
from tests.engine.typing.positions import POSITIONS, crowded

ODD = [
    "No",
    "Red",
    "Pass",
    "2",
    "To",
    "Maybe?",
    "1. Camp",
    "Nepal",
    "Via",
    "Has",
    "+1 income",
    "$3",
]
ODD += ["Camp", "Camp 2", "Camp 2 North", "North", "A…", "Up-Down", "K", "(Tibet)", "On", "From"]


def renamed(state, names):
    names = iter(names)
    cities = tuple(replace(city, name=next(names, city.name)) for city in state.board.cities[::-1])
    return replace(state, board=replace(state.board, cities=cities[::-1]))


NAMINGS = {
    "as shipped": lambda state: state,
    "long": lambda state: renamed(state, (f"The Very Long Western Glacier {n}" for n in range(40))),
    "odd": lambda state: renamed(state, ODD),
    "odd in Nepal": lambda state: renamed(state, [f"Hut {n}" for n in range(13)] + ODD),
}


def a_game(every):
    return [step for step in playout(3, 1, 0, 0) if not isinstance(step.action, Lay)][::every]


def meanings(state, verb):
    options = move_options(state, verb, "")
    assert len({option.label for option in options}) == len(options)
    assert all(len(option.label) <= 100 and len(option.value) <= 100 for option in options)
    return {
        f"{verb} {option.label}": move_named(f"{verb} {option.value}".strip(), state)
        for option in options
        if option.value != UNLISTED_ROUTES
    }


@pytest.mark.parametrize("naming", NAMINGS)
def test_every_label_in_a_game_reads_as_its_value(naming):
    steps = a_game(every=1 if naming == "as shipped" else 5)
    for step, is_own_command in zip(steps, cycle([True, False]), strict=False):
        state = NAMINGS[naming](step.before)
        verb = notate(step.action).split()[0] if is_own_command else ""
        meant = meanings(state, verb)
        assert meant
        assert {label: move_named(label, state) for label in meant} == meant


def test_the_shipped_board_never_needs_a_plainer_label_than_the_menus_have():
    for step in a_game(every=1):
        state, move = step.before, step.action
        description = f"{describe(state, move)} {detour(state, move)}"
        assert move_named(description, state) == move
        assert isinstance(move, Deliver) or label_for(state, move) == description.strip()


def test_a_stale_label_is_its_own_move_or_nothing():
    states = [step.before for step in a_game(every=3)] + list(POSITIONS.values())
    for earlier, later in (*pairwise(states), *zip(states, states[4:], strict=False)):
        for label, meant in meanings(earlier, "").items():
            with suppress(IllegalAction):
                assert move_named(label, later) == meant, label


@pytest.mark.parametrize("naming", NAMINGS)
def test_a_resupply_city_is_read_from_its_label(naming):
    state = NAMINGS[naming](POSITIONS["resupply"])

    meant = {f"resupply red {label}": city for label, city, _ in city_options(state, "")}

    assert len(meant) == 25
    assert {text: move_named(text, state).city for text in meant} == meant


def test_numbers_are_labelled_bare():
    options = move_options(POSITIONS["auction"], "bid", "")

    assert [option.label for option in options[:2]] == ["3", "4"]


def test_the_longest_route_has_a_label_and_a_code():
    state, route = crowded()
    move = Deliver(Side.NEPAL, Colour.BLACK, route)

    label = label_for(state, move, length=80)

    assert label.startswith("Nepal climber: black to Cornice")
    assert len(label) <= 80
    assert move_named(label, state) == move_named(exact_code(state, move), state) == move


def test_suggestions_say_when_routes_are_left_out_and_that_line_plays_nothing():
    state, _ = crowded()

    notice = move_options(state, "deliver", "")[-1]

    assert notice.label == UNLISTED_ROUTES
    with pytest.raises(IllegalAction, match="too many routes"):
        move_named(f"deliver {notice.label}", state)


def test_a_checksum_from_an_older_menu_still_names_its_route():
    state, _ = crowded()
    options = move_options(state, "deliver", "")
    move = move_named(f"deliver {options[0].value}", state)

    assert code_for(move).startswith("~")
    assert move_named(code_for(move), state) == move


def test_a_long_build_is_coded_by_its_tiles():
    state = Game(Phase.BUILD).track(NEPAL_ASCENT).state
    path = "F13 F12 F11 F10 F9 E9 E8 E7 E6 F5 E5 D4 D3"
    move = parse_action(f"build {path} C4 C5; B13 B12 B11; J13 J12 I12", state)

    code = exact_code(state, move)

    assert len(code) < 30
    assert construct(state, move_named(code, state))[0] == construct(state, move)[0]
