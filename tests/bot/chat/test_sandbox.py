import pytest

from engine import Phase
from tests.bot.club import TO_BUILDING, labels_of

TURN = "2 shares; drop; sherpa; climber Khumbu; climber Rongbuk; Khumbu Icefall; done; engine"


async def tapped(club, person, message, *labels):
    for label in labels:
        message = await club.tap(person, message, label)
    return message


@pytest.fixture
async def building(club):
    """The first player is to build, and the second waits."""
    await club.start()
    await club.skip(*TO_BUILDING)
    return await club.order()


@pytest.mark.long
async def test_a_whole_turn_is_tried_by_taps_and_the_channel_hears_nothing(club):
    await club.start()
    _, waiting = await club.order()
    before = club.story, await club.state()

    page = await club.tap(waiting, club.prompt, "Try it")
    page = await tapped(club, waiting, page, "2 shares", "Bid $1", "Sherpa", "Khumbu", "Rongbuk")
    page = await tapped(club, waiting, page, "Khumbu to Icefall", "Build it", "Finish building")
    page = await tapped(club, waiting, page, "Improve your engine")

    assert (
        "**Turn 1:** 2 shares → bid $1 → Sherpa → start at Khumbu → start at Rongbuk → "
        "link Khumbu to Icefall ($3) → finish building → engine 2. "
        "You close it with $11 and income 1.\n- **Turn 2:** With no more moves, you would close "
        "it with $6 and income 1.\nNow **issue shares**."
    ) in page.content
    assert [file.filename for file in page.attachments] == ["turn-02-try.png"]
    assert (club.story, await club.state()) == before


@pytest.mark.long
async def test_back_and_reset_work_at_any_depth(club):
    await club.start()
    ann = club.people[0]
    empty = await club.say(ann, "try")
    first = (await club.say(ann, "try", moves="2 shares")).content
    page = await club.say(ann, "try", moves=f"reset; {TURN}; shares 1; oxygen")
    assert "**Turn 2:** 1 share → Oxygen" in page.content

    page = await tapped(club, ann, page, *["Back"] * 9)
    assert page.content == first
    page = await club.tap(ann, page, "Reset")

    assert page.content == empty.content
    assert not {"Back", "Reset", "Play this line"} & set(labels_of(page))


async def test_steering_and_more_choices_stay_inside_the_sandbox(club, building):
    _, waiting = building
    page = await club.say(waiting, "try")

    page = await tapped(club, waiting, page, "From Khumbu", "↑ F12", "↗", "Done")

    assert "track on F12 ($3)" in page.content
    assert (await club.state()).tiles == {}


async def test_a_rivals_seat_can_be_tried(club, building):
    due, waiting = building
    page = await club.say(waiting, "try")

    page = await club.tap(waiting, page, "Switch seat")
    seat = next(label for label in labels_of(page) if due.name in label)
    page = await tapped(club, waiting, page, seat, "Khumbu to Icefall", "Build it")

    assert f"**{due.name}**: link Khumbu to Icefall ($3)" in page.content
    assert f"As **{due.name}**, **build**." in page.content
    assert "Play this line" not in labels_of(page)


async def test_resupply_asks_which_cube_to_suppose(club):
    await club.start()
    state = await club.skip_until(lambda s: s.phase is Phase.ACTIONS and s.cubes_in_bag > 1)
    due, in_bag = await club.due(), [colour for colour, count in state.bag.items() if count]

    page = await club.say(due, "try", moves="resupply")
    assert labels_of(page)[: len(in_bag)] == [colour.title() for colour in in_bag]
    page = await club.tap(due, page, in_bag[-1].title())
    city = next(label for label in labels_of(page) if "Cornice" in label)
    page = await club.tap(due, page, city)

    assert f"Resupply → {in_bag[-1]} cube on Cornice" in page.content


async def test_it_shows_the_same_under_any_secret(club):
    await club.start()
    await club.skip_until(lambda s: s.turn == 2)
    bagged = next(colour for colour, count in (await club.state()).bag.items() if count)
    line = f"reset; shares 3; resupply; resupply {bagged} Khumbu; engine; shares 1; resupply"

    async def shown_and_rolled(secret):
        async with club.table.open(club.caller()) as game:
            game.timeline.seal(secret)
            rolled = game.timeline.chance().numbers(2, "light dice", [6] * 8)
            await club.table.save(game)
        page = await club.say(club.people[0], "try", moves=line)
        picture = await page.attachments[0].read()
        return (page.content, labels_of(page), picture), rolled

    (one, rolled), (other, rolled_otherwise) = [await shown_and_rolled(s) for s in "ab"]

    assert "**Turn 3:** 1 share → Resupply" in one[0]
    assert one == other
    assert rolled != rolled_otherwise


async def test_a_typed_line_is_kept_as_far_as_its_first_fault(club, building):
    page = await club.say(building[0], "try", moves="Khumbu Icefall; claim nepal; engine")

    assert page.content.startswith('⚠️ I stopped at "claim nepal". Hillary Step must be linked')
    assert "link Khumbu to Icefall ($3). With" in page.content
    refusal = await club.say(building[0], "try", moves="pass;" * 21)
    assert refusal.content.startswith("Type at most 20 moves")


async def test_two_paths_on_one_tile_are_read_as_one_build(club, building):
    moves = "build Khumbu G13 G12 F12 Icefall; Khumbu F12 E12; engine"

    page = await club.say(building[0], "try", moves=moves)

    assert "**Turn 1:** link Khumbu to Icefall ($9) → engine 2" in page.content


async def test_it_survives_a_restart_and_so_do_its_controls(club, building):
    _, waiting = building
    page = await club.say(waiting, "try", moves="Khumbu Icefall")

    await club.restart()

    assert (await club.say(waiting, "try")).content == page.content
    assert "($3) → finish building" in (await club.tap(waiting, page, "Finish building")).content


async def test_a_second_tap_on_one_control_tries_nothing_more(club, building):
    due, _ = building
    one, twin = await club.say(due, "try"), await club.say(due, "try")
    await club.tap(due, one, "Finish building")

    page = await club.tap(due, twin, "Finish building")

    assert page.content.startswith("That control was made for an earlier position")
    assert "**Turn 1:** finish building. " in page.content


@pytest.mark.long
async def test_a_line_is_carried_breaks_and_comes_back_with_an_undo(club, building):
    _, waiting = building
    await club.say(waiting, "try", moves="Gorak Shep Lho La; Khumbu Icefall; engine")
    whole = "link Gorak Shep to Lho La ($3) → link Khumbu to Icefall ($3) → finish building"

    await club.play("build Rongbuk Yak Camp")
    carried = await club.say(waiting, "try")
    await club.play("build Khumbu Icefall")
    broken = await club.say(waiting, "try")
    await club.undo()
    restored = await club.say(waiting, "try")

    assert "The game has moved on, and your line still works." in carried.content
    assert "breaks in turn 1, at **build Khumbu F12 Icefall**. That track is alr" in broken.content
    assert "link Gorak Shep to Lho La ($3). With" in broken.content
    assert "It went on: `pass; engine`" in broken.content
    assert whole in carried.content
    assert whole in restored.content


async def test_playing_a_line_moves_now_and_plans_the_rest_of_the_turn(club, building):
    due, _ = building
    page = await club.say(due, "try", moves="Khumbu Icefall; engine; pass; shares 2")

    asking = await club.tap(due, page, "Play this line")
    assert asking.content.splitlines()[1:] == [
        "To play now:",
        "- link Khumbu to Icefall ($3)",
        "- finish building",
        "To plan, in private:",
        "- improve your engine",
        "Left in your sandbox: 1 other move.",
    ]
    assert (await club.state()).tiles == {}
    done = await club.tap(due, asking, "Play it")
    await club.play("pass")

    assert done.content.startswith(f"✓ **{due.name}** builds on F12")
    assert f"**{due.name}** improves their engine to 2." in club.story
    after = await club.say(due, "try")
    assert "moved on, past 3 of your line's moves, and the rest still works." in after.content
    assert "**Turn 2:** 2 shares" in after.content


async def test_a_line_that_rests_on_a_rivals_move_says_so(club, building):
    due, waiting = building
    moves = f"as {due.name}; Khumbu Icefall; done; as {waiting.name}; Icefall Western Cwm"
    page = await club.say(waiting, "try", moves=moves)

    asking = await club.tap(waiting, page, "Play this line")

    assert f"This supposes moves by **{due.name}**" in asking.content


async def test_a_line_out_of_turn_becomes_a_plan_that_builds(club, building):
    _, waiting = building
    page = await club.say(waiting, "try", moves="Khumbu Icefall; done")

    await tapped(club, waiting, page, "Play this line", "Plan it")
    await club.play("pass")

    state = await club.state()
    assert (list(state.tiles), state.phase) == (["F12"], Phase.MOVE)


async def test_a_line_is_not_played_on_a_position_that_its_owner_has_not_seen(club, building):
    _, waiting = building
    page = await club.say(waiting, "try", moves="Khumbu Icefall")
    asking = await club.tap(waiting, page, "Play this line")
    await club.play("pass")

    answer = await club.tap(waiting, asking, "Plan it")

    assert answer.content.startswith("That control was made for an earlier position")
    assert (await club.state()).tiles == {}


async def test_in_a_pause_a_line_can_be_tried_and_waits_as_a_plan(club, building):
    due, _ = building
    await club.say(club.moderator, "admin pause")
    page = await club.say(due, "try", moves="Khumbu Icefall")

    asking = await club.tap(due, page, "Play this line")
    assert "The game is paused, so nothing is played until it resumes." in asking.content
    await club.tap(due, asking, "Plan it")
    assert (await club.state()).tiles == {}
    await club.say(club.moderator, "admin resume")

    assert list((await club.state()).tiles) == ["F12"]
    assert await club.due() == due


async def test_a_replaced_players_line_is_neither_shown_nor_played(club, building):
    due, _ = building
    page = await club.say(due, "try", moves="Khumbu Icefall")
    asking = await club.tap(due, page, "Play this line")

    await club.say(club.moderator, "admin replace", player=due.name, person=club.spectator)
    refusal = await club.tap(due, asking, "Play it")
    fresh = await club.say(club.spectator, "try")

    assert "You are not in this game." in refusal.content
    assert "link Khumbu" not in fresh.content
    assert (await club.state()).tiles == {}
