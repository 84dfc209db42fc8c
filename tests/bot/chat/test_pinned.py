import discord
import pytest

from tests.bot.club import FIRST_INVITATION, labels_of

# simcord still asks for Manage Messages, which Discord's own rule for pins no longer mentions.
MAY_PIN = FIRST_INVITATION | discord.Permissions(pin_messages=True, manage_messages=True)
EDITS, PINS = "/channels/*/messages/*", "/channels/*/messages/pins/*"


def standings(club):
    return [post for post in club.posts if post.content.startswith("**Everest · ")]


def pin(club):
    [pinned] = [post for post in club.posts if post.pinned]
    return pinned


def requests(club, method):
    made = club.env.http_requests
    return [each for each in made if each.method == method and each.path.startswith("/channels")]


def prompt(club):
    return next(post for post in reversed(club.posts) if "it is your turn" in post.content)


@pytest.fixture
async def pinning(club):
    club.grant(MAY_PIN)
    await club.env.settle()
    await club.start()
    return await club.order()


async def test_the_pin_says_where_the_game_stands_and_notifies_nobody(club, pinning):
    first, _ = pinning

    assert pin(club).content.splitlines() == [
        "**Everest · turn 1 · shares phase**",
        f"Waiting for **{first.name}** to issue shares. "
        f"[Go to the prompt](<{club.link_to(prompt(club))}>)",
        *(
            f"- {seat.colour.emoji} **{seat.name}**: 0 summits, 0 home, score -6"
            for seat in (await club.game()).seats
        ),
    ]
    assert not any("Everest · " in text for text in club.alerts(first))
    assert labels_of(await club.tap(first, pin(club), "Catch up"))[0].startswith("No shares")


async def test_a_run_of_moves_makes_one_edit_even_across_a_restart(club, pinning):
    posted, edits = pin(club).id, len(requests(club, "PATCH"))
    await club.play("shares 2", "shares 1", "drop")
    assert len(requests(club, "PATCH")) == edits

    await club.restart()
    await club.wait(minutes=1)

    assert len(requests(club, "PATCH")) == edits + 1
    assert [post.id for post in standings(club)] == [posted]
    assert "actions phase" in pin(club).content
    assert "score -12" in pin(club).content
    assert club.link_to(prompt(club)) in pin(club).content


async def test_a_later_move_shows_at_once_and_other_requests_cost_nothing(club, pinning):
    first, second = pinning
    edits = len(requests(club, "PATCH"))
    await club.wait(hours=1)
    await club.say(second, "plan", bid_limit=2)
    await club.wait(hours=1)
    assert len(requests(club, "PATCH")) == edits

    await club.say(first, "shares", count=1)

    assert f"Waiting for **{second.name}**" in pin(club).content


async def test_nothing_is_tried_until_the_permission_is_granted(club):
    await club.start()
    await club.play("shares 1")
    await club.wait(minutes=1)
    assert not standings(club)
    assert not requests(club, "PUT")

    club.grant(MAY_PIN)
    await club.wait(minutes=1)

    assert "shares phase" in pin(club).content


async def test_a_thread_gets_one_too(club):
    club.grant(MAY_PIN)
    await club.thread()
    await club.start()

    assert "turn 1" in pin(club).content


@pytest.mark.long
async def test_it_follows_an_undo_a_pause_and_a_replacement(club, pinning):
    first, second = pinning
    await club.play("shares 2")
    await club.wait(minutes=1)
    await club.undo()
    await club.say(club.moderator, "admin pause")
    await club.wait(minutes=1)
    assert f"Paused, then waiting for **{first.name}**" in pin(club).content
    assert "score -12" not in pin(club).content

    await club.say(club.moderator, "admin replace", player=second.name, computer="normal")
    await club.wait(minutes=1)

    assert "**Yak**" in pin(club).content
    assert f"**{second.name}**" not in pin(club).content


@pytest.mark.long
async def test_the_result_stays_pinned_until_the_next_game_and_loses_an_erased_name(club, pinning):
    await club.say(club.moderator, "admin end")
    await club.wait(minutes=1)
    assert "ended in turn 1" in pin(club).content
    assert not labels_of(pin(club))

    await club.start()
    result, current = standings(club)
    assert (result.pinned, current.pinned) == (False, True)
    assert "**Bo**" in result.content

    bo = club.people[1]
    await club.tap(bo, await club.tap(bo, await club.say(bo, "privacy"), "Erase"), "Erase")
    await club.wait(minutes=1)
    assert not any("**Bo**" in post.content for post in standings(club))


async def test_a_deleted_one_comes_back_but_an_unpinned_one_is_left_unpinned(club, pinning):
    club.env.backend.delete_message(club.channel.id, pin(club).id)
    await club.play("shares 1")
    await club.wait(minutes=1)

    club.env.backend.set_pinned(club.channel.id, pin(club).id, False)
    await club.play("shares 1")
    await club.wait(minutes=1)

    [post] = standings(club)
    assert "auction phase" in post.content
    assert not post.pinned


async def test_a_channel_with_no_room_for_a_pin_is_asked_once(club):
    club.grant(MAY_PIN)
    club.env.inject_error("PUT", PINS, status=400, code=30003, times=None)
    await club.start()
    await club.wait(hours=2)
    await club.play("shares 1")
    await club.wait(hours=2)

    assert not standings(club)
    assert len(requests(club, "PUT")) == 1


async def test_a_refusal_to_pin_is_not_repeated_move_after_move(club):
    club.grant(MAY_PIN)
    club.env.inject_error("PUT", PINS, status=403, code=50013)
    await club.start()
    await club.play("shares 1")
    await club.wait(minutes=10)
    assert len(requests(club, "PUT")) == 1

    await club.wait(hours=1)

    assert standings(club) == [pin(club)]


@pytest.mark.parametrize(("status", "code"), [(429, 30046), (503, 0), (400, 50083)])
async def test_an_edit_that_fails_holds_up_no_post_and_is_made_good(club, pinning, status, code):
    await club.wait(minutes=1)
    club.env.inject_error("PATCH", EDITS, status=status, code=code)

    await club.play("shares 1", "shares 2")
    assert "bid for player order" in club.prompt.content
    assert "shares phase" in pin(club).content

    await club.wait(hours=1)
    assert "auction phase" in pin(club).content


@pytest.mark.long
async def test_a_move_between_an_edit_and_its_record_is_still_shown(club, pinning):
    await club.wait(minutes=1)
    await club.play("shares 1", "shares 2")
    assert "shares phase" in pin(club).content

    await club.wait(minutes=1)
    assert "auction phase" in pin(club).content
    edits = len(requests(club, "PATCH"))

    await club.wait(minutes=1)
    await club.restart()
    await club.wait(minutes=1)
    assert len(requests(club, "PATCH")) == edits
    assert not (await club.game()).pin_changes
