"""The words of /race, and of the prompts and previews that do the arithmetic."""

import pytest

from bot.features.build import way_preview
from bot.features.moves import caution
from bot.features.race import race_report
from bot.fronts.discord.layout import laid_out
from bot.messages.controls import ShowWay
from bot.messages.spans import Name, plain
from bot.wording import offers
from bot.wording.events import cubes_in_words
from bot.wording.questions import guidance
from engine import (
    Climber,
    Colour,
    Phase,
    SecretChance,
    Side,
    Special,
    apply,
    new_game,
    shipped_board,
)
from engine.actions import Choose, Drop, IssueShares
from engine.analysis import race
from engine.analysis.finishes import Outlook
from engine.analysis.offers import ways_between
from tests.engine.builder import (
    ANN,
    BOB,
    CAT,
    CORNICE,
    GORAK_SHEP,
    HILLARY_STEP,
    ICEFALL,
    KHUMBU,
    NEPAL_ASCENT,
    RONGBUK,
    SOUTH_COL,
    Game,
    colours,
)

NAMES = [Name(name) for name in ("Ann", "Bob", "Cat")]


def choices(*args):
    return list(map(laid_out, offers.choices(*args)))


def resupply_menus(*args):
    return list(map(laid_out, offers.resupply_menus(*args)))


def report(game, reader=None):
    return plain(race_report(game.state, NAMES, reader)).splitlines()


def options(menu):
    return [(option.label, option.detail) for option in menu.options]


def racing():
    game = Game(Phase.MOVE).track(NEPAL_ASCENT).cubes(CORNICE, "black blue")
    game.given(ANN, engine=3, income=7, claims=(Side.NEPAL,))
    return game.climber(ANN, CORNICE).climber(ANN, RONGBUK, summited=True).climber(BOB, CORNICE)


def test_the_race_gives_counts_or_what_is_missing():
    assert report(racing())[:6] == [
        "Ann: score 16. Could finish in turn 4 at best, by linking Khumbu to Western Cwm ($12). "
        "Sooner only with a rival's track and a new cube, such as black at Sagarmatha.",
        "Nepal, at Cornice: Summit in 2 moves (engine to 4), home in 7 moves in all (engine to 4).",
        "Tibet, at Rongbuk, summited and home.",
        "Bob: score -6. Could finish in turn 6 at best, but only with new cubes, "
        "such as blue at Rongbuk and red at Chomolungma.",
        "Nepal, at Cornice: needs the claim ($3), then Summit in 6 moves (engine to 4), "
        "home in 11 moves in all (engine to 4).",
        "Tibet, at Rongbuk: needs 9 tiles to Third Step and the claim ($3).",
    ]


def test_a_climber_with_track_and_no_cubes_is_said_to_need_them():
    assert (
        report(racing())[7]
        == "Nepal, at Khumbu: needs the claim ($3) and cubes to carry it higher."
    )


def test_only_the_reader_is_told_where_their_cubes_could_go():
    anyones = report(racing())
    mine = [line for line in report(racing(), ANN) if line not in anyones]

    assert mine[1:] == [
        "Cornice: black to Sagarmatha (summits, needs engine 4)",
        "Cornice: blue to Western Cwm (needs engine 4)",
        "Rongbuk: no cubes",
    ]


def test_a_finish_after_the_last_turn_is_said_to_be_too_late():
    assert "in turn 4 at best, which is too late." in report(racing().where(last_turn=3))[0]


def test_the_race_warns_of_the_limit_on_shares():
    assert report(racing().given(ANN, shares=15))[3].startswith("⚠️ All 15 shares are issued")


def test_the_race_says_who_can_still_finish_in_the_last_turn():
    game = racing().climber(ANN, ICEFALL, summited=True).where(finishers=(2,))

    ann, bob = sorted(each for each in report(game) if each.startswith(("Ann", "Bob")))

    assert ann.endswith("Could finish this turn, in 1 move.")
    assert bob.endswith("Cannot finish in this turn, the last.")


def test_the_race_searches_for_nothing_that_is_too_far_off_to_print(monkeypatch):
    for unprinted in ("with_cubes", "with_track", "with_both"):
        monkeypatch.delattr(Outlook, unprinted)
    monkeypatch.delattr(race.Progress, "to_finish")
    state = new_game(shipped_board(), 2, SecretChance("everest"))

    assert plain(race_report(state, NAMES, None)).count(" at best.") == 2


def test_a_count_that_was_cut_short_is_owned_up_to(monkeypatch):
    monkeypatch.setattr(race, "STEPS_ALLOWED", 1)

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

    assert f"No Nepal delivery: {reason}." in plain(guidance(game.state))


def test_a_climber_that_can_deliver_goes_unmentioned():
    game = Game(Phase.MOVE).track(NEPAL_ASCENT).cubes(KHUMBU, "purple")

    assert "Nepal" not in plain(guidance(game.state))


def test_the_auction_says_what_dropping_out_and_winning_would_leave():
    game = Game(Phase.AUCTION).given(ANN, income=2, shares=8).play("bid 4", "bid 5", "bid 6")
    assert plain(guidance(game.state)).endswith(
        "Dropping out leaves $3 to spend; winning at $7 leaves $4 short."
    )

    assert "Dropping out for $5 leaves $2" in plain(guidance(game.play("drop").state))
    assert choices(game.state)[0][-1].label == "Drop out: pay $5"


def test_the_second_of_four_to_drop_out_pays_half():
    game = Game(Phase.AUCTION, players=4).play("bid 1", "bid 3", "bid 4", "bid 5", "drop")

    assert "Dropping out for $2 leaves $5 to spend;" in plain(guidance(game.state))


def test_share_buttons_say_what_they_leave():
    game = Game(Phase.SHARES).given(ANN, cash=0, income=2, shares=5, engine=2)

    assert [button.label for button in choices(game.state)[0][:3]] == [
        "No shares: $5 short",
        "1 share: $1 short",
        "2 shares: $3 to spend",
    ]


@pytest.mark.parametrize(
    ("shares", "warnings"),
    [
        (9, []),
        (10, ["⚠️ Only 5 shares left: at 15, borrowing ends and expenses are $17 a turn."]),
        (15, ["⚠️ All 15 shares are issued: no more borrowing, and expenses of $17 a turn."]),
    ],
)
def test_the_shares_prompt_warns_of_the_last_shares(shares, warnings):
    game = Game(Phase.SHARES).given(ANN, shares=shares, engine=2, cash=30)

    told = plain(guidance(game.state)).splitlines()

    assert [line for line in told if "⚠️" in line] == warnings


@pytest.mark.parametrize("explains", [True, False])
def test_everybody_is_told_once_that_the_bag_is_empty(explains):
    state = new_game(shipped_board(), 2, SecretChance("bag"))
    for move in (IssueShares(0), IssueShares(0), Drop()):
        state, _ = apply(state, state.seat, move, SecretChance("bag"))

    assert plain(guidance(state, explains=explains)).count("the bag is empty") == 1


def test_a_free_action_is_not_blamed_for_a_shortfall_that_was_there():
    game = Game(Phase.ACTIONS).track(NEPAL_ASCENT).cubes(KHUMBU, "purple " * 5)
    state = game.given(ANN, cash=0, income=5, shares=5).state
    oxygen = Choose(Special.OXYGEN)

    assert plain(caution(state, oxygen, None)).splitlines()[1] == (
        "⚠️ You would still be $1 short of this turn's expenses, which costs 1 income. "
        "Another choice would let you make it up."
    )
    assert offers.detail_of(state, oxygen) == "still $1 short"


def late_to_the_step(phase):
    game = Game(phase).track(NEPAL_ASCENT).climber(ANN, HILLARY_STEP).cubes(HILLARY_STEP, "red")
    return game.given(ANN, engine=2).given(BOB, claims=(Side.NEPAL,)).given(CAT, claims=tuple(Side))


def test_trips_to_an_unclaimed_summit_are_shown_as_after_the_claim():
    game = late_to_the_step(Phase.MOVE)

    assert (
        "red to Geneva Spur takes engine 5. After the claim, red to Sagarmatha takes engine 2."
    ) in plain(guidance(game.state))
    assert (
        "Hillary Step: red to Geneva Spur (needs engine 5), "
        "Sagarmatha after the claim (summits, engine 2)"
    ) in report(game, ANN)


def test_the_price_of_a_claim_is_given_before_it_can_be_afforded():
    game = late_to_the_step(Phase.BUILD)
    assert "claim" not in plain(guidance(game.given(ANN, cash=6).state))

    game.given(ANN, cash=5)
    assert "You cannot afford the $6 to claim the Nepal route." in plain(guidance(game.state))
    assert any("needs the claim ($6), then" in line for line in report(game))

    borrowing = plain(guidance(game.where(phase=Phase.SHARES).state))
    assert "A Summit route costs $6 in Nepal." in borrowing
    assert "Tibet" not in borrowing


def test_two_climbers_in_one_city_list_its_cubes_once():
    both = (Climber(Side.NEPAL, CORNICE, summited=True), Climber(Side.TIBET, CORNICE))

    assert [
        line for line in report(racing().given(ANN, climbers=both), ANN) if "Cornice: b" in line
    ] == [
        "Cornice: black to Sagarmatha (summits, needs engine 4)",
        "Cornice: blue to Western Cwm (needs engine 4)",
    ]


def test_bids_that_leave_too_little_are_marked():
    game = Game(Phase.AUCTION).given(ANN, cash=4, income=1)
    buttons, higher = choices(game.state)

    assert [b.label for b in buttons] == [
        "Bid $1",
        "Bid $2",
        "Bid $3 (⚠️ $1 short)",
        "Drop out: pay nothing",
    ]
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


def test_links_that_open_a_delivery_lead_the_affordable_ones_and_then_the_rest():
    first, *others = options(choices(building())[0])
    second = next(each for each in others if "short" in each[1])
    others.remove(second)

    assert first == (
        "Khumbu to Icefall: $3",
        "Opens purple to Icefall (engine 1) and 1 more. +1 income.",
    )
    assert second == (
        "Gorak Shep to Khumbu: $9",
        "⚠️ $1 short. Opens blue to Gorak Shep (engine 1). +1 income.",
    )
    assert not any("Opens" in detail for _, detail in others)


@pytest.mark.parametrize(
    ("summited", "opening"), [(False, "blue to Western Cwm"), (True, "to Gorak Shep")]
)
def test_links_that_take_a_climber_onward_are_before_the_others(summited, opening):
    game = Game(Phase.BUILD).track("Khumbu F12 Icefall").cubes(ICEFALL, "blue")
    game.climber(ANN, ICEFALL, summited=summited).given(ANN, cash=20)

    assert opening in choices(game.state)[0].options[0].detail


def test_base_camps_with_cubes_to_deliver_are_first():
    game = Game(Phase.CLIMBERS, turn=1).cubes(RONGBUK, "purple purple").play("climber Rongbuk")

    assert options(choices(game.state, NAMES)[0])[0] == (
        "Rongbuk (Tibet): has purple, purple",
        "Purple: 2 tiles to Yak Camp. Ann here.",
    )


def test_resupply_begins_with_the_cities_at_and_above_ones_own_climbers():
    game = racing().climber(ANN, SOUTH_COL).where(phase=Phase.ACTIONS, drawn=colours("red"))

    assert options(resupply_menus(game.state, Colour.RED, NAMES)[0])[:2] == [
        (
            "Red cube on South Col",
            "Reaches the Summit with engine 6. You here. Bob 1 link away. Has no cubes.",
        ),
        (
            "Red cube on Cornice",
            "Reaches the Summit with engine 4. You 1 link away. Bob here. Has 1 black, 1 blue.",
        ),
    ]


def test_resupply_counts_cubes_keeps_names_and_forgets_the_summit_once_both_have_been_there():
    game = racing().climber(ANN, CORNICE, summited=True).cubes(CORNICE, "blue")
    game.where(phase=Phase.ACTIONS, drawn=colours("red"))
    names = [Name(name) for name in ("ann", "bob", "cat")]

    assert options(resupply_menus(game.state, Colour.RED, names)[0])[0] == (
        "Red cube on Cornice",
        "You here. bob here. Has 1 black, 2 blue.",
    )


def test_two_cubes_of_one_colour_are_counted():
    assert cubes_in_words([Colour.BLACK, Colour.BLACK]) == "two black cubes"
    assert cubes_in_words([Colour.BLACK, Colour.RED]) == "black and red"
