"""The words of /race, and of the prompts and previews that do the arithmetic."""

import pytest

from bot.table.messages.controls import ShowWay
from bot.table.messages.spans import Name, plain
from bot.table.views.building import way_preview
from bot.table.views.choices import choices, resupply_menus
from bot.table.views.guidance import guidance
from bot.table.views.race import race_report
from engine import Colour, Phase, Side, fewest_moves, ways_between
from tests.engine.builder import (
    ANN,
    BOB,
    CAT,
    CORNICE,
    GORAK_SHEP,
    ICEFALL,
    KHUMBU,
    NEPAL_ASCENT,
    RONGBUK,
    SOUTH_COL,
    Game,
    colours,
)

NAMES = [Name(name) for name in ("Ann", "Bob", "Cat")]


def report(game, reader=None):
    return plain(race_report(game.state, NAMES, reader)).splitlines()


def options(menu):
    return [(option.label, option.detail) for option in menu.options]


def racing():
    game = Game(Phase.MOVE).track(NEPAL_ASCENT).cubes(CORNICE, "black blue")
    game.given(ANN, engine=3, income=7, claims=(Side.NEPAL,))
    return game.climber(ANN, CORNICE).climber(ANN, RONGBUK, summited=True).climber(BOB, CORNICE)


def test_the_race_gives_counts_or_what_is_missing():
    assert report(racing())[:9] == [
        "Ann: score 16. Could finish in 7 moves, in turn 5.",
        "Nepal, at Cornice: Summit in 2 moves (engine to 4), home in 7 moves (engine to 4).",
        "Tibet, at Rongbuk, summited and home.",
        "Bob: score -6.",
        "Nepal, at Cornice: needs the claim, then Summit in 6 moves (engine to 4), "
        "home in 11 moves (engine to 4).",
        "Tibet, at Rongbuk: needs 9 tiles to Third Step and the claim.",
        "Cat: score -6.",
        "Nepal, at Khumbu: needs the claim and cubes to carry it higher.",
        "Tibet, at Rongbuk: needs 9 tiles to Third Step and the claim.",
    ]


def test_only_the_reader_is_told_where_their_cubes_could_go():
    mine = [line for line in report(racing(), ANN) if line not in report(racing())]

    assert mine[1:] == [
        "Cornice: black to Sagarmatha (4, summits)",
        "Cornice: blue to Western Cwm (4)",
        "Rongbuk: no cubes",
    ]


def test_a_finish_after_the_last_turn_is_said_to_be_too_late():
    assert report(racing().where(last_turn=4))[0].endswith("in turn 5, which is too late.")


def test_a_count_that_was_cut_short_is_owned_up_to(monkeypatch):
    monkeypatch.setattr(fewest_moves, "STEPS_ALLOWED", 1)

    assert "Summit in at least 2 moves (too many routes to be sure)" in report(racing())[1]


@pytest.mark.parametrize(
    ("track", "cubes", "cash", "reason"),
    [
        (NEPAL_ASCENT, "", 5, "Khumbu has no cubes"),
        ("Rongbuk J12 I12", "red", 5, "Khumbu has no link"),
        ("Khumbu F12 Icefall", "red blue", 5, "no city joined to Khumbu accepts blue or red"),
        (NEPAL_ASCENT, "red", 5, "red to Geneva Spur takes engine 3"),
        (NEPAL_ASCENT, "purple", 1, "you cannot pay the $2 fee"),
    ],
)
def test_a_prompt_says_why_a_climber_has_no_delivery(track, cubes, cash, reason):
    game = Game(Phase.MOVE).track(track).cubes(KHUMBU, cubes).given(ANN, cash=cash)

    assert f"Your Nepal climber has no delivery: {reason}." in plain(guidance(game.state))


def test_a_climber_that_can_deliver_goes_unmentioned():
    game = Game(Phase.MOVE).track(NEPAL_ASCENT).cubes(KHUMBU, "purple")

    assert "Nepal" not in plain(guidance(game.state))


def test_the_purse_counts_a_standing_bid():
    game = Game(Phase.AUCTION).given(ANN, income=2, shares=8).play("bid 4", "bid 5", "bid 6")

    assert plain(guidance(game.state)).endswith(
        "With your bid of $4, that leaves you $1 short, which costs 1 income unless you make it up."
    )


def test_bids_that_leave_too_little_are_marked():
    game = Game(Phase.AUCTION).given(ANN, cash=4, income=1)
    buttons, higher = choices(game.state)

    assert [b.label for b in buttons] == ["Bid $1", "Bid $2", "Bid $3 (⚠️ $1 short)", "Drop out"]
    assert options(higher) == [("Bid $4", "⚠️ $2 short")]


def building():
    game = Game(Phase.BUILD).track("Icefall F10 Western Cwm").cubes(KHUMBU, "purple blue")
    return game.given(BOB, engine=2).climber(CAT, GORAK_SHEP).state


def test_a_preview_says_what_the_link_opens_and_for_whom():
    ways = ways_between(building(), KHUMBU, ICEFALL)

    assert str(way_preview(building(), NAMES, ShowWay(KHUMBU, ICEFALL), ways)).splitlines()[
        :-1
    ] == [
        "Khumbu F12 Icefall: $3, +1 income. That leaves $5 to spend.",
        "Deliveries that it opens, from where the climbers stand:",
        "You: purple to Icefall (engine 1) and blue to Western Cwm (needs engine 2).",
        "Bob: purple to Icefall (engine 1) and blue to Western Cwm (engine 2).",
    ]


def test_links_that_open_a_delivery_are_first():
    first, second, *others = options(choices(building())[0])

    assert first == (
        "Khumbu to Icefall: $3",
        "Opens purple to Icefall (engine 1) and 1 more. +1 income.",
    )
    assert second == (
        "Gorak Shep to Khumbu: $9",
        "⚠️ $1 short. Opens blue to Gorak Shep (engine 1). +1 income.",
    )
    assert not any("Opens" in detail for _, detail in others)


def test_base_camps_with_cubes_to_deliver_are_first():
    game = Game(Phase.CLIMBERS, turn=1).cubes(RONGBUK, "purple purple").play("climber Rongbuk")

    assert options(choices(game.state, NAMES)[0])[0] == (
        "Rongbuk (Tibet): has purple, purple",
        "Ann here. Purple: 2 tiles to Yak Camp.",
    )


def test_resupply_begins_with_the_cities_at_and_above_ones_own_climbers():
    game = racing().climber(ANN, SOUTH_COL).where(phase=Phase.ACTIONS, drawn=colours("red"))

    assert options(resupply_menus(game.state, Colour.RED, NAMES)[0])[:2] == [
        (
            "Red cube on South Col",
            "Has no cubes. You here. Bob 1 link away. Reaches the Summit with engine 6.",
        ),
        (
            "Red cube on Cornice",
            "Has black, blue. Bob here. You 1 link away. Reaches the Summit with engine 4.",
        ),
    ]
