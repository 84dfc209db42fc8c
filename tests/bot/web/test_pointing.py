"""Taps on a map reach every move, and confirm only the legal move that was drawn."""

import asyncio
import shutil
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.features.map.pointing import SECOND_PATH, preview
from bot.features.moves import caution
from bot.messages.controls import Play, Sure
from bot.messages.refusals import Refusal
from bot.messages.spans import plain
from bot.settings import Settings
from bot.storage.database import Database
from bot.table import Table
from engine import Phase, legal_moves, rehearse
from engine.actions import Build, Claim, Deliver, Lay, PlaceClimber, PlaceCube, Plod
from engine.analysis.offers import offers
from engine.notation.reading import read_move
from engine.rules.tiles import lays_for
from render.changes import changes_since
from tests.bot.storage.helpers import started
from tests.bot.web.site import ANN, BO, CY, DI
from tests.engine import heavy
from tests.engine.builder import ICEFALL, KHUMBU, NEPAL_ASCENT, RONGBUK, YAK_CAMP, Game
from tests.engine.playouts import playout
from tests.engine.test_steering import tangled


@pytest.fixture(scope="module")
def game(tmp_path_factory, empty_database):
    """Previews take only the names from it."""

    async def load(file):
        async with Database(file) as database:
            table = Table(database, Settings.model_construct())
            return await table.game(await started(table, ANN, BO, CY, DI))

    file = shutil.copy(empty_database, tmp_path_factory.mktemp("pointing"))
    with ThreadPoolExecutor(1) as apart:
        return apart.submit(asyncio.run, load(file)).result()


@cache
def played(players=3, seed=2):
    return [step.before for step in playout(players, seed, 0.2, 0)]


@cache
def tangle(seed, tiles, cash=3):
    state = tangled(seed, tiles)
    return state.with_player(state.due, cash=cash)


def confirmed(state, shown):
    control = shown.confirm.control if isinstance(shown.confirm, Sure) else shown.confirm
    return control and read_move(control.move, state)


def taps_for(state, move):
    match move:
        case Build(paths):
            return paths[0][0], paths[0][-1]
        case Deliver(side, _, (*_, end)) | Plod(side, end):
            return state.player.climber(side).at, end
        case Claim(side):
            return (state.board.route(side).summit,)
        case PlaceCube() | PlaceClimber():
            return (move.city,)
    return ()


def check_offers(game, state):
    """Returns the kinds of move that were reached."""
    moves = [move for move in offers(state).moves if taps_for(state, move)]
    for move in moves:
        taps = taps_for(state, move)
        for count, place in enumerate(taps):
            assert place in preview(game, state, taps[:count]).highlights.lit
        shown = preview(game, state, taps)
        if isinstance(move, Build):
            cheapest = rehearse(state, move).state
            for each in (shown, preview(game, state, taps[::-1])):
                after = rehearse(state, confirmed(state, each)).state
                assert (after.links, after.player) == (cheapest.links, cheapest.player)
        elif move != confirmed(state, shown):
            (choice,) = (each for each in shown.choices if read_move(each.move, state) == move)
            assert confirmed(state, preview(game, state, choice.taps, choice.move)) == move
        labels = [each.label for each in shown.choices]
        assert len(set(labels)) == len(labels)
    return set(map(type, moves))


def test_every_offer_in_a_game_takes_at_most_two_lit_taps_and_a_choice(game):
    summit = Game(Phase.BUILD).track(NEPAL_ASCENT).state
    resupply = Game(Phase.ACTIONS).play("action resupply").state
    kinds = set().union(*(check_offers(game, s) for s in (*played()[::9], summit, resupply)))

    assert kinds == {Build, Claim, Deliver, Plod, PlaceCube, PlaceClimber}


@pytest.mark.long
@pytest.mark.parametrize(("players", "seed"), [(2, 1), (3, 2), (4, 3)])
def test_every_offer_in_every_position_is_reached(game, players, seed):
    assert set().union(*(check_offers(game, state) for state in played(players, seed)))


def lays_reached(game, state):
    """Every single tile that comes of tapping lit hexes, from any city."""
    lays, waiting = set(), [(city,) for city in state.board.city_at]
    while waiting:
        taps = waiting.pop()
        shown = preview(game, state, taps)
        if tuple(shown.taps) != taps:
            assert len(taps) == 1 or taps[-1] in state.board.summits, f"{taps[-1]} was lit"
            continue
        if isinstance(move := confirmed(state, shown), Build):
            lays.update(lays_for(state, move.paths))
        if shown.is_open:
            waiting += ((*taps, place) for place in shown.highlights.lit)
            waiting += (tuple(c.taps) for c in shown.choices if len(c.taps) > len(taps))
    return lays


@pytest.mark.long
@pytest.mark.parametrize(
    ("seed", "tiles"),
    [(3, 8), *(pytest.param(n, 16 + 2 * n, marks=pytest.mark.long) for n in range(1, 9))],
)
def test_lit_hexes_lead_to_exactly_the_legal_tiles(game, seed, tiles):
    state = tangle(seed, tiles)

    assert lays_reached(game, state) == {m for m in legal_moves(state) if isinstance(m, Lay)}


def check_taps(game, state, taps):
    shown = preview(game, state, taps)
    assert preview(game, state, shown.taps) == shown
    if move := confirmed(state, shown):
        assert shown.highlights.after == rehearse(state, move).state
    else:
        assert shown.highlights.after is None
    return shown


@pytest.mark.long
@settings(max_examples=25, deadline=None, derandomize=True, database=None)
@given(st.data())
def test_any_taps_confirm_only_a_legal_move_and_the_one_that_is_drawn(game, data):
    tangles = st.sampled_from([tangle(3, 22), tangle(3, 22, cash=20), tangle(3, 22, cash=0)])
    state = data.draw(tangles | st.sampled_from(played()))
    places = [*state.board.terrain, SECOND_PATH, "", "nowhere"]
    shown, taps = preview(game, state, ()), []
    for _ in range(data.draw(st.integers(1, 8))):
        likely = [*shown.highlights.lit, *shown.taps, SECOND_PATH]
        kinds = likely, likely, [*state.tiles, *state.board.city_at], places
        taps.append(data.draw(st.sampled_from(data.draw(st.sampled_from(kinds)))))
        shown = check_taps(game, state, [*shown.taps, taps[-1]])
        assert preview(game, state, taps) == shown


@pytest.mark.parametrize("built", [(), ("D13", "D12")], ids=["open", "dead end"])
def test_a_tap_on_unfinished_track_takes_it_up_whatever_was_tapped_before(game, built):
    state = Game(Phase.BUILD).track("Khumbu E13 D13 D12").where(built=built).state
    taken_up = preview(game, state, ["D13"])

    for before in ([KHUMBU], [RONGBUK], [ICEFALL], [RONGBUK, YAK_CAMP]):
        expected = taken_up if taken_up.taps else preview(game, state, before)
        assert preview(game, state, [*before, "D13"]).taps == expected.taps
    assert ("D13" in taken_up.taps) == (not built)


def test_a_tap_on_a_dotted_way_goes_round_by_it(game):
    state = Game(Phase.BUILD).state
    shown = preview(game, state, [KHUMBU, ICEFALL])
    dotted = {place for way in shown.highlights.other_ways for place in way[1:-1]}

    assert len(shown.choices) == len(shown.highlights.other_ways) + 1 > 2
    for place in dotted:
        move = confirmed(state, check_taps(game, state, [KHUMBU, ICEFALL, place]))
        assert place in move.paths[0]


def test_a_risky_move_has_the_tables_own_warning_and_is_confirmed_as_sure(game):
    state = Game(Phase.BUILD).given(0, cash=3, shares=6).state
    shown = preview(game, state, [KHUMBU, ICEFALL])
    move = confirmed(state, shown)

    warning = plain(caution(state, move, rehearse(state, move).danger))
    assert "enough to put you out" in warning
    assert plain(shown.words).startswith(warning)
    assert isinstance(shown.confirm, Sure)
    assert isinstance(preview(game, Game(Phase.BUILD).state, [KHUMBU, ICEFALL]).confirm, Play)


def test_an_illegal_move_is_refused_in_the_rules_words(game):
    with pytest.raises(Refusal, match=r"That costs \$3, and you have \$2"):
        preview(game, Game(Phase.BUILD).given(0, cash=2).state, (), "build F13 F12 F11")


@pytest.mark.parametrize(
    ("state", "text"),
    [
        (Game(Phase.ACTIONS).state, "action resupply"),
        (Game(Phase.MOVE).display(A="red").where(queue=(0,)).state, "engine"),
    ],
)
def test_a_move_that_draws_or_rolls_says_so_and_shows_nothing_of_it(game, state, text):
    shown = preview(game, state, (), text)

    assert "reveals dice or cubes" in plain(shown.words)
    assert not any(changes_since(state, shown.highlights.after))
    assert not [colour for colour in state.bag if colour in plain(shown.words).lower()]


@pytest.mark.long
@pytest.mark.parametrize("phase", [Phase.BUILD, Phase.MOVE])
def test_every_lit_pair_on_a_crowded_board_is_a_move(game, phase):
    state = heavy.web(phase)
    for start in list(preview(game, state, ()).highlights.lit)[:4]:
        for end, tag in preview(game, state, [start]).highlights.lit.items():
            assert not tag or check_taps(game, state, [start, end]).confirm


def test_a_hex_beyond_a_wall_is_not_lit_and_a_tap_on_it_lays_nothing(game):
    state = Game(Phase.BUILD).walls("Khumbu F12").state

    shown = preview(game, state, [KHUMBU, "F12"])

    assert shown.taps == (KHUMBU,)
    assert shown.highlights.lit.keys() & {"E13", "F12", "G13"} == {"E13", "G13"}
    assert shown.highlights.lit[ICEFALL].startswith("$6")
