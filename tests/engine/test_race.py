"""The fewest moves, held to a search that plays every move by the real rules."""

from itertools import count, product
from random import Random

import pytest
from msgspec.structs import replace

from engine import Phase, SecretChance, Side, legal_moves
from engine.actions import ImproveEngine, Pass
from engine.analysis import race
from engine.analysis.race import Count, progress
from engine.analysis.reach import Reach
from engine.game import decide
from engine.rules.ending import climbers_home
from tests.engine import heavy
from tests.engine.builder import (
    ANN,
    BOB,
    CHOMOLUNGMA,
    CORNICE,
    GENEVA_SPUR,
    HILLARY_STEP,
    ICEFALL,
    KHUMBU,
    MUSHROOM_ROCK,
    NEPAL_ASCENT,
    NORTH_COL,
    RONGBUK,
    SAGARMATHA,
    SOUTH_COL,
    TIBET_ASCENT,
    Game,
    colours,
)


def climbing(**ann):
    game = Game(Phase.MOVE).track(NEPAL_ASCENT, TIBET_ASCENT)
    return game.given(ANN, **{"claims": tuple(Side), "cash": 500, **ann})


def nepal(game):
    return progress(game.state)[ANN].ascents[0]


def by_brute_force(state, is_done, sides=tuple(Side)):
    """Ann's fewest moves, their last turn and the lowest engine, while nothing else changes."""
    level = [replace(state, queue=(ANN,) * state.queue.count(ANN))]
    seen, chance = set(), SecretChance("unused")
    for moves in count():
        if done := [each for each in level if is_done(each)]:
            engine = min(each.players[ANN].engine for each in done)
            return moves, done[0].turn, engine if engine > state.players[ANN].engine else None
        following = []
        for each in level:
            if not each.queue:
                each = replace(each, turn=each.turn + 1, queue=(ANN, ANN))
                each = each.with_player(ANN, improved_engine=False)
            for move in legal_moves(each):
                if isinstance(move, Pass | ImproveEngine) or move.climber in sides:
                    after, _ = decide(each, ANN, move, chance)
                    ann = replace(after.players[ANN], cash=0, income=0)
                    if (key := (ann, after.queue, *after.cubes.values())) not in seen:
                        seen.add(key)
                        following.append(after)
        if not (level := following):
            break
    return None


def scattered(seed):
    """A few cubes on both ascents, and on odd seeds a way across, so that the climbers compete."""
    dice = Random(seed)
    game = climbing(engine=dice.randint(2, 6), oxygen=dice.choice([0, 0, 1, 2]))
    if seed % 2:
        game.where(links=(*game.state.links, (SOUTH_COL, NORTH_COL)))
    if dice.random() < 0.5:
        game.where(queue=(ANN, BOB)).given(ANN, improved_engine=dice.random() < 0.5)
    starts = dice.choice([GENEVA_SPUR, SOUTH_COL, CORNICE]), dice.choice([NORTH_COL, MUSHROOM_ROCK])
    for city in starts:
        game.climber(ANN, city, summited=dice.random() < 0.3)
    for city in (*starts, CORNICE, MUSHROOM_ROCK, dice.choice([SOUTH_COL, HILLARY_STEP])):
        game.cubes(city, dice.choice(["black", "black", "red", "yellow", "purple"]))
    return game.state


@pytest.mark.parametrize("seed", [2, 4, 5, 8, 11, 12, 26])
def test_every_count_is_that_of_brute_force(seed):
    state = scattered(seed)
    ann = progress(state)[ANN]

    def plainly(found):
        assert found is None or found.is_exact
        return found and found[:3]

    assert plainly(ann.to_finish) == by_brute_force(state, lambda s: climbers_home(s, ANN) == 2)
    for side, ascent in zip(Side, ann.ascents, strict=True):

        def has_summited(s, side=side):
            return s.players[ANN].climber(side).summited

        def is_home(s, side=side):
            return has_summited(s) and s.players[ANN].climber(side).at in s.board.base_camps

        assert plainly(ascent.to_home) == by_brute_force(state, is_home, [side])
        if not ascent.climber.summited:
            assert plainly(ascent.to_summit) == by_brute_force(state, has_summited, [side])


def test_a_cube_that_was_carried_up_is_not_there_on_the_way_down():
    game = climbing(engine=6).climber(ANN, CORNICE).cubes(CORNICE, "red")
    assert nepal(game).to_home.moves == 8

    game.cubes(CORNICE, "red")
    assert nepal(game).to_home.moves == 7


def test_the_engine_improves_once_a_turn_and_the_waiting_counts():
    game = climbing(engine=1).climber(ANN, CORNICE).cubes(CORNICE, "black")

    assert nepal(game).to_summit == Count(moves=6, turn=4, improves_to=4)


def test_oxygen_that_took_one_climber_up_is_gone_for_the_other():
    game = climbing(engine=3, oxygen=1)
    for city in (CORNICE, MUSHROOM_ROCK):
        game.climber(ANN, city).cubes(city, "black")
    ann = progress(game.state)[ANN]

    assert [ascent.to_home.improves_to for ascent in ann.ascents] == [None, None]
    assert ann.to_finish.moves == sum(ascent.to_home.moves for ascent in ann.ascents) + 1


def test_a_seat_with_no_move_left_counts_from_the_next_turn():
    game = climbing(engine=4).climber(ANN, CORNICE).cubes(CORNICE, "black").where(queue=(BOB,))

    assert nepal(game).to_summit == Count(moves=1, turn=3)


def test_missing_track_is_counted_in_tiles_and_partial_track_is_free():
    game = Game(Phase.BUILD).track("Khumbu F12 Icefall F10 Western Cwm E9 E8 Geneva Spur")
    assert nepal(game).tiles == 4

    game.track("Geneva Spur E6 South Col E5 D4")
    assert nepal(game).tiles == 2

    game.play("build South Col E5 D4 Cornice", "build Cornice D2 Hillary Step")
    assert (nepal(game).tiles, nepal(game).lacks_claim) == (0, True)


def test_a_step_may_be_walled_off():
    assert nepal(Game(Phase.BUILD).terrain("D2", "#")).tiles is None


def test_counts_without_the_claim_are_for_after_it():
    game = climbing(engine=4, claims=()).climber(ANN, CORNICE).cubes(CORNICE, "black")
    game.where(phase=Phase.BUILD)

    assert (nepal(game).lacks_claim, nepal(game).to_summit.moves) == (True, 1)


@pytest.mark.parametrize(
    ("phase", "queue", "expected"),
    [
        (Phase.ACTIONS, (BOB,), Count(moves=1, turn=2)),
        (Phase.BUILD, (BOB, ANN), Count(moves=1, turn=2)),
        (Phase.BUILD, (BOB,), Count(moves=3, turn=3)),
        (Phase.MOVE, (ANN, BOB, ANN), Count(moves=3, turn=3)),
        (Phase.MOVE, (BOB, ANN), Count(moves=2, turn=3)),
        (Phase.MOVE, (BOB,), Count(moves=1, turn=3)),
    ],
)
def test_an_unclaimed_route_opens_only_when_the_seat_next_builds(phase, queue, expected):
    game = climbing(engine=4, claims=()).climber(ANN, HILLARY_STEP).cubes(HILLARY_STEP, "red")

    assert nepal(game.where(phase=phase, queue=queue)).to_summit == expected


def test_the_moves_before_a_claim_can_be_put_to_use():
    game = climbing(engine=3, claims=()).climber(ANN, CORNICE).cubes(CORNICE, "black")

    assert nepal(game).to_summit == Count(moves=3, turn=3, improves_to=4)


def test_a_summit_with_no_cube_for_it_says_which_would_do_and_how_high_one_can_get():
    ascent = nepal(climbing().cubes(KHUMBU, "purple"))

    assert ascent.lacks_cube == colours("red yellow black")
    assert ascent.highest == (ICEFALL, Count(moves=1, turn=2))


def test_a_trip_beyond_the_best_engine_lacks_power():
    game = climbing(engine=6).climber(ANN, GENEVA_SPUR).cubes(GENEVA_SPUR, "red")
    assert (nepal(game).to_summit, nepal(game).lacks_power) == (None, True)

    assert nepal(game.given(ANN, oxygen=1)).to_summit.moves == 1


def test_a_search_that_is_cut_short_says_so_and_claims_no_more_than_is_true(monkeypatch):
    game = climbing(engine=1).climber(ANN, CORNICE).cubes(CORNICE, "black")
    monkeypatch.setattr(race, "STEPS_ALLOWED", 3)

    found = nepal(game).to_summit

    assert not found.is_exact
    assert 0 < found.moves <= 6


def test_a_web_of_links_with_cubes_everywhere_is_searched_to_the_end():
    state = heavy.web(Phase.MOVE, oxygen=2).with_player(ANN, engine=1, claims=tuple(Side))
    for city, colour in product(state.board.city_at, colours("red blue")):
        state = state.with_cube(city, colour)

    assert progress(state)[ANN].to_finish.is_exact


def test_carries_go_beyond_the_present_engine_and_say_what_they_achieve():
    game = climbing(engine=1).climber(ANN, CORNICE).cubes(CORNICE, "red blue")
    game.climber(ANN, CHOMOLUNGMA, summited=True).cubes(CHOMOLUNGMA, "red")

    carries = Reach(game.state, ANN).carries()

    assert [(c.colour, c.to, c.engine, c.milestone) for c in carries] == [
        ("red", GENEVA_SPUR, 3, None),
        ("blue", "F9", 4, None),
        ("red", SAGARMATHA, 4, "summits"),
    ]
    assert RONGBUK in Reach(game.state, ANN).links_from([CHOMOLUNGMA])
