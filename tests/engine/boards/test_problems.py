import pytest
from msgspec.structs import replace

from engine import Colour, shipped_board
from engine.boards.checks import require_sound
from engine.boards.problems import BoardError
from engine.boards.reading import read_board

UNKNOWN_COLOUR = {'number = 3, colours = ["blue"]': 'number = 3, colours = ["green"]'}
SAME_NAME = {'"Icefall"': '"BALCÓNY"'}
SAME_COLUMN = {'19000, kind = "numbered", number = 2': '19000, kind = "numbered", number = 3'}
OFF_THE_MAP = {'"N9"': '"Z9"'}
WALLED_STEP = {"2  _ _ _ x @": "2  _ _ _ # @"}
WALLED_BASE_CAMP = {"12  . . . . . . . #": "12  . . . . # # # #", "@ . . . @ . #": "@ . . # @ # #"}
HOLLOW = {"feet = 18045": "feet = 100"}
TOO_MANY_CUBES = {'name = "Khumbu",': 'name = "Khumbu", cubes = 5,'}


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        (UNKNOWN_COLOUR, ["Lhotse Face (C9)", '"green"', "purple"]),
        (SAME_NAME, ["Balcony (C5) and BALCÓNY (F11)", "same name"]),
        (SAME_COLUMN, ["Raphu La (J9) and Interim Camp (M11)", "dark 3"]),
        (WALLED_STEP, ["Hillary Step (E2) cannot be reached"]),
        (HOLLOW, ["Yak Camp (I11) has no way down", "100 ft"]),
        (TOO_MANY_CUBES, ["97 cubes", "96"]),
        (WALLED_BASE_CAMP, ["Khumbu (F13) has no way up", "Hillary Step"]),
        ({"shifted_down =": "shift_down ="}, ['"shift_down"', "Did you mean shifted_down?"]),
        ({"feet = 17598": "feat = 17598"}, ["Khumbu (F13)", '"feat"', "Did you mean feet?"]),
        ({"version = 1": "author = 1"}, ['"author"', "The keys are"]),
        ({"version = 1": "version = 0"}, ["version has 0"]),
        ({"feet = 17598,": ""}, ["Khumbu (F13): feet is missing"]),
        ({"17598": '"17.598"'}, ["Khumbu", '"17.598"']),
        ({"17598": "17.598"}, ["Khumbu", "17.598"]),
        ({"17598": '"5364 m"'}, ["Khumbu", '"5364 m"']),
        ({"17598": "-1759800"}, ["Khumbu", "-1,759,800"]),
        ({'"F13"': '"13F"'}, ["Khumbu", '"13F"']),
        ({'17598, kind = "base"': '17598, kind = "camp"'}, ["Khumbu", '"camp"', "base"]),
        ({'["red", "purple"]': '["red"], colors = ["red"]'}, ["Khumbu", "twice"]),
        ({'["red", "purple"]': '["red", "Red"]'}, ["Khumbu", "red more than once"]),
        ({'["red", "purple"]': "[]"}, ["Khumbu", "needs colours"]),
        ({'28839, kind = "step"': '28839, kind = "step", colours = ["red"]'}, ["no colours"]),
        ({'2, colours = ["red"]': '7, colours = ["red"]'}, ["Interim Camp", "number is 7"]),
        ({'number = 2, colours = ["red"]': 'colours = ["red"]'}, ["M11", "needs a number"]),
        ({'"Khumbu"': '"Khumbu", cubes = -1'}, ["Khumbu", "-1"]),
        ({'"Khumbu"': '"Khumbu, lower"'}, ["F13", "comma"]),
        ({'"Khumbu"': '"K2"'}, ["F13", "the hex K2"]),
        ({'"Khumbu"': '"???"'}, ["F13", "a letter or a digit"]),
        ({'"Khumbu"': r'"Khum\nbu"'}, [r"Khum\nbu (F13)", "one line"]),
        ({'"Khumbu"': f'"{"u" * 33}"'}, ["F13", "33 characters"]),
        ({'"Everest"': f'"{"u" * 33}"'}, ["The board", "33 characters"]),
        ({'"L", "N"]': '"L"]'}, ['shifted_down lacks "N"']),
        ({'["B", "D"': '["A", "B", "D"'}, ['shifted_down should not have "A"']),
        ({"A B C D E": "A B D C E"}, ['"D" where C should be']),
        ({" 6  . . ": " 6  . "}, ["Row 6", "14 hexes", "15 columns"]),
        ({" 6  . . ": " 7  . . "}, ["Row 6", '"7"']),
        ({" 6  . . ": " 6  . o "}, ['"o" at B6']),
        ({" 6  . . ": " 6  @ . "}, ['"@" at A6']),
        ({"13  . @": "13  . ."}, ["Gorak Shep (B13)", 'shows as "."']),
        ({'{ side = "tibet", step = "J2", via = ["I2"], summit = "H1" },': ""}, ["Tibet needs a"]),
        ({'step = "E2"': 'step = "D3"'}, ["Nepal route", "D3", "not a Step"]),
        ({'summit = "G1"': 'summit = "H1"'}, ["Nepal route", "H1", "not a Summit"]),
        ({'via = ["F1"], ': ""}, ["Nepal route", "E2 does not touch G1"]),
        ({"_ = @ @": "_ # @ @"}, ["Nepal route", "F1", '"="']),
        ({"28839": "29032"}, ["Sagarmatha (G1)", "higher than Hillary Step (E2)"]),
    ],
    ids=lambda value: value[-1] if isinstance(value, list) else "",
)
def test_one_slip_is_one_problem_that_says_where_and_what(edited, problems, changes, words):
    (problem,) = problems(edited(changes))
    assert [word for word in words if word not in problem] == []


def test_every_problem_is_told_at_once(edited, problems):
    slips = [UNKNOWN_COLOUR, SAME_NAME, SAME_COLUMN, OFF_THE_MAP, WALLED_STEP, TOO_MANY_CUBES]
    slips += [{"feet = 19770": "feet = 100"}]
    together = {old: new for slip in slips for old, new in slip.items()}
    one_by_one = [problem for slip in slips for problem in problems(edited(slip))]

    assert sorted(problems(edited(together))) == sorted(one_by_one)
    assert "Magic Highway (Z9) is off the map, which runs from A1 to O13." in one_by_one


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({'kind = "base"': 'kind = "numbered"'}, "Tibet has no Base Camp"),
        ({'28580, kind = "step"': '28580, kind = "new"'}, "8 New City tiles, but 9 sites"),
        ({'28704, kind = "numbered"': '28704, kind = "summit"'}, "only one Summit"),
        ({'"N9"': '"N5"'}, "North Face (N5) and Magic Highway (N5) are on the same hex"),
        ({'["F1"]': '["F1", "F1"]'}, "F1, which a route already crosses"),
    ],
)
def test_a_board_needs_the_right_number_of_each_thing(edited, problems, changes, words):
    assert words in "\n".join(problems(edited(changes)))


def with_city(index, **changes):
    cities = list(shipped_board().cities)
    cities[index] = replace(cities[index], **changes)
    return {"cities": tuple(cities)}


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"rows": ()}, "empty"),
        ({"rows": ("", "")}, "empty"),
        ({"rows": ("..", ".")}, "same length"),
        ({"rows": ("." * 100_000,)}, "40 by 40"),
        ({"rows": ("?",)}, '"\\?" at A1'),
        ({"cities": ()}, "no Base Camp"),
        ({"cities": shipped_board().cities * 2}, "52 cities"),
        ({"routes": shipped_board().routes * 2}, "2 Summit routes"),
        ({"first_column_low": True}, "does not touch"),
        ({"name": "\u202eEverest"}, "ordinary text"),
        ({"death_zone_above": 10**12}, "sea level"),
        (with_city(2, hex="d3"), "off the map"),
        (with_city(2, cubes=10**9), "cubes"),
        (with_city(2, colours=(Colour.RED,) * 100), "more than once"),
        (with_city(4, number=1), "leave number out"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_board_from_an_export_must_be_sound(changes, words):
    with pytest.raises(BoardError, match=words):
        require_sound(replace(shipped_board(), **changes))


def test_a_board_from_an_export_need_not_be_climbable():
    require_sound(replace(shipped_board(), **with_city(2, feet=0)))


@pytest.mark.parametrize(
    ("walls", "words", "places"),
    [
        ('["D2-E2"]', "Hillary Step (E2) cannot be reached", ["E2"]),
        ('["e2 - f1"]', "E2 and F1 crosses a Summit route", ["E2", "F1"]),
        ('"A5-C5"', "two hexes of the map that touch", ["A5", "C5"]),
        ('["A13-A14"]', "two hexes of the map that touch", ["A13", "A14"]),
        ('["A5"]', 'not a pair of hexes such as "E7-F7"', []),
    ],
)
def test_a_wall_is_checked_and_counts_against_the_climb(edited, walls, words, places):
    with pytest.raises(BoardError) as refused:
        read_board(edited({"version = 1": f"version = 2\nwalls = {walls}"}), "everest")
    (problem,) = refused.value.found
    assert words in problem.text
    assert list(problem.places) == places


@pytest.mark.parametrize("mark", ["death_zone = true", 'shade = "light"'])
def test_version_1_has_none_of_the_keys_of_version_2(edited, problems, mark):
    (problem,) = problems(edited({'"Khumbu",': f'"Khumbu", {mark},'}))
    assert "need version = 2" in problem


def test_marks_overrule_heights_and_sides(edited):
    marks = {
        "version = 1": "version = 2",
        '"Balcony",': '"Balcony", death_zone = true, shade = "dark",',
        '"High Camp",': '"High Camp", shade = "Light",',
        '"Cornice",': '"Cornice", death_zone = "no",',
    }
    board = read_board(edited(marks), "everest")

    assert board.death_zone ^ shipped_board().death_zone == {"C5", "D3"}
    assert [board.city_at[place].column for place in ("C5", "J5")] == ["dark5", "light5"]


@pytest.mark.parametrize(
    ("changes", "places"),
    [(SAME_NAME, ["C5", "F11"]), (HOLLOW, ["I11"]), ({"28839": "29032"}, ["G1", "E2"])],
)
def test_a_problem_knows_its_hexes(edited, changes, places):
    with pytest.raises(BoardError) as refused:
        read_board(edited(changes), "everest")
    assert [problem.places for problem in refused.value.found] == [places]
