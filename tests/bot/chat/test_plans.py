import pytest

from engine import Phase, Special
from tests.bot.club import TO_BUILDING, labels_of


@pytest.mark.long
async def test_a_plan_answers_shares_auction_and_action_with_no_ping(club):
    await club.start()
    first, second = await club.order()
    await club.say(second, "plan", shares=2, bid_limit=3, actions="sherpa, oxy")

    await club.play("shares 1", "bid 1", "bid 3", "action sherpa")

    state = await club.state()
    planner = state.players[state.order[1]]
    assert (planner.shares, planner.cash, planner.special) == (4, 20, Special.OXYGEN)
    assert f"**{second.name}** bids $2." in club.story
    assert set(club.pings[2:]) == {first.id}
    assert "Nothing is planned" in (await club.say(second, "plan")).content


@pytest.mark.long
async def test_a_bid_limit_uses_turn_order_pass_before_dropping(club):
    await club.start(3)
    await club.play("shares 2", "shares 2", "shares 2", "drop", "drop", "action turn")
    holder, *_ = await club.order()
    await club.skip_until(lambda state: state.phase is Phase.MOVE)
    await club.say(holder, "plan", bid_limit=0)

    await club.play_until(lambda state: state.turn == 2 and state.phase is Phase.AUCTION)
    await club.play("bid 1", "bid 2")

    story = club.story
    assert story.rindex(f"**{holder.name}** uses Turn") < story.rindex(f"**{holder.name}** drops")


async def test_the_form_plans_by_taps_and_can_be_cancelled(club):
    await club.start()
    _, second = await club.order()

    form = await club.tap(second, club.prompt, "Plan ahead")
    opening = ("2 shares", "Up to $4", "Oxygen", "Sherpa")
    for label in (*opening, "Builds", "No build", "Moves", "Improve your engine"):
        form = await club.tap(second, form, label)

    assert form.content.splitlines()[1:6] == [
        "- Turn 1: issue 2 shares.",
        "- Turn 1: bid up to $4.",
        "- Turn 1: take Oxygen, or else Sherpa.",
        "- Turn 1: no build.",
        "- Turn 1: improve your engine.",
    ]
    await club.tap(second, form, "Cancel plan")
    await club.play("pass")
    assert await club.due() is second


@pytest.mark.long
async def test_queued_moves_and_no_build_are_played_in_their_turn(club):
    await club.start(secret="queue")
    await club.skip(*TO_BUILDING)
    _, second = await club.order()
    await club.say(second, "plan", no_build=True, moves="engine; pass")

    await club.play("pass", "pass", "pass")

    state = await club.state()
    assert (state.turn, state.players[state.order[1]].engine) == (2, 2)


@pytest.mark.long
async def test_a_plan_that_is_no_longer_legal_pings_its_owner_who_can_see_why(club):
    await club.start()
    await club.play("shares 2", "shares 2")
    first, _ = await club.order()
    await club.say(first, "plan", actions="sherpa")

    await club.play("drop", "action sherpa")

    assert await club.due() is first
    assert club.pings[-1] == first.id
    assert "Every action that you listed was taken." in (await club.say(first, "plan")).content
    assert "listed" not in club.story


@pytest.mark.long
async def test_a_plan_never_makes_a_ruinous_move(club):
    await club.start()
    await club.play("pass", "pass", "bid 4", "bid 7", "drop", "action turn", "action oxygen")
    await club.skip(*TO_BUILDING[5:])
    spender, _ = await club.order()
    await club.say(spender, "plan", no_build=True, moves="pass; engine")

    await club.play("pass", "pass")

    assert "would have put you out" in (await club.say(spender, "plan")).content


@pytest.mark.long
async def test_a_plan_lasts_only_for_its_turn(club):
    await club.start()
    _, second = await club.order()
    await club.say(second, "plan", bid_limit=9)
    await club.play("shares 2", "shares 2", "drop")

    await club.play_until(lambda state: state.turn == 2)

    assert "Nothing is planned" in (await club.say(second, "plan")).content


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"shares": 14}, "0 to 13 shares"),
        ({"bid_limit": -1}, "A bid limit is from $0"),
        ({"actions": "s"}, "could be Summit Push or Sherpa"),
        ({"moves": "resign"}, "Queue moves like this"),
        ({"moves": "deliver green Icefall"}, "is not a cube colour"),
        ({"moves": "engine; engine"}, "only once a turn"),
        ({"moves": "pass; pass; pass"}, "only 2"),
    ],
)
async def test_a_bad_plan_is_refused_whole(club, options, reason):
    await club.start()
    _, second = await club.order()

    assert reason in (await club.say(second, "plan", no_build=True, **options)).content
    assert "Nothing is planned" in (await club.say(second, "plan")).content


async def test_a_moderators_undo_suspends_a_plan_until_its_owner_confirms(club):
    await club.start()
    await club.play("shares 2", "shares 2")
    first, second = await club.order()
    await club.say(second, "plan", bid_limit=5)
    await club.play("bid 1")

    await club.undo()
    assert await club.due() is second
    form = await club.say(second, "plan")
    assert "On hold" in form.content

    await club.tap(second, form, "Confirm plan")
    assert await club.due() is first
    assert (await club.state()).auction.lowest_bid == 3


async def test_a_plan_shows_nowhere_else(club):
    await club.start()
    first, second = await club.order()
    await club.say(second, "plan", shares=1, bid_limit=777)
    await club.play("pass")

    seen = [
        (await club.say(first, command)).content for command in ("status", "log", "moves", "plan")
    ]
    seen += [club.story, (await club.say(club.moderator, "admin undo")).content]
    export = await (await club.say(first, "game export")).attachments[0].read()

    assert not any("777" in text for text in seen)
    assert not any("plan" in text.lower() for text in (*seen[:3], *seen[4:], export.decode()))


async def test_a_player_takes_back_their_latest_moves_one_by_one(club):
    await club.start()
    await club.skip(*TO_BUILDING)
    builder, before = await club.due(), await club.state()
    await club.play("build Khumbu Icefall")
    done = await club.play("pass")

    await club.tap(builder, done, "Undo")
    await club.say(builder, "undo")

    assert await club.state() == before
    assert f"↩️ Taken back: **{builder.name}** builds on F12" in club.story


async def test_a_move_cannot_be_taken_back_after_anothers_decision_or_plan(club):
    await club.start()
    await club.play("shares 2", "shares 2")
    first, second = await club.order()
    assert "until someone else decides" in (await club.say(first, "undo")).content

    await club.say(second, "plan", bid_limit=5)
    answer = await club.play("bid 1")
    assert "Undo" not in labels_of(answer)
    assert "until someone else decides" in (await club.say(first, "undo")).content

    await club.say(second, "undo")
    assert "until someone else decides" in (await club.say(first, "undo")).content


async def test_a_move_that_rolled_the_dice_stands(club):
    await club.start()
    await club.skip(*TO_BUILDING, *["pass"] * 5)
    last = await club.due()

    assert "Undo" not in labels_of(await club.play("pass"))
    assert "revealed cubes or dice" in (await club.say(last, "undo")).content


@pytest.mark.long
async def test_a_failed_plan_gets_another_chance_when_its_cause_is_taken_back(club):
    await club.start()
    await club.play("shares 2", "shares 2", "drop")
    first, second = await club.order()
    await club.say(second, "plan", actions="sherpa")
    await club.play("action sherpa")

    await club.say(first, "undo")
    await club.play("action oxygen")

    assert f"**{second.name}** takes Sherpa." in club.story


async def test_taking_back_a_move_does_not_play_the_queued_one_in_its_place(club):
    await club.start()
    await club.skip(*TO_BUILDING, "pass", "pass")
    mover, before = await club.due(), await club.state()
    await club.play("pass")
    await club.say(mover, "plan", moves="engine")

    assert "on hold" in (await club.say(mover, "undo")).content
    assert await club.state() == before


async def test_actions_may_be_listed_as_one_would_say_them(club):
    await club.start()

    form = await club.say(club.people[0], "plan", actions="summit push or oxygen, then sherpa")

    assert "take Summit Push, or else Oxygen, or else Sherpa." in form.content
