"""The queue in the list of open games, and people who are away."""

import discord
import pytest

from bot.features.club import queue
from bot.features.club.queue import Entry
from bot.features.club.wishes import BOARDS, Pace, Wishes
from bot.fronts.discord.permissions import INVITATION
from engine import shipped_board
from tests.bot.chat.test_queue import queue_up
from tests.bot.club import labels_of


async def open_games(club, person):
    return await club.say(person, "games", show="open")


async def refusal(person, listed):
    return (await person.click(listed, label="Queue with them")).followups[0].content


async def test_one_tap_from_anywhere_joins_those_who_wait(club):
    ann, bo, cy, di = club.people
    club.grant(INVITATION)
    home = club.channel
    for person in (ann, bo):
        await club.say(person, "queue", players="3", pace="fast")
    assert "You are one." in (own := await open_games(club, ann)).content
    assert "Queue with them" not in labels_of(own)
    club.channel = club.guild.create_text_channel("chat")

    listed, stale = await club.say(cy, "games"), await open_games(club, di)
    assert f"2 people wait in <#{home.id}> for 3 players at a fast pace." in listed.content
    await club.tap(cy, listed, "Queue with them")
    await club.finish()

    assert len(home.threads) == 1
    assert sorted(seat.name for seat in (await club.table.game(1)).seats) == ["Ann", "Bo", "Cy"]
    assert "Nobody is waiting there now" in await refusal(di, stale)


@pytest.mark.long
async def test_the_list_names_another_board_and_its_button_accepts_it(club):
    ann, bo, *_ = club.people
    club.grant(INVITATION)
    await club.say(ann, "queue", players="2", board="ridges")

    listed = await open_games(club, bo)
    assert f"at any pace, on the board {shipped_board('ridges').name}." in listed.content
    await club.tap(bo, listed, "Queue with them")
    await club.finish()

    assert (await club.table.game(1)).board == shipped_board("ridges")


async def test_the_queue_of_a_hidden_channel_is_neither_shown_nor_joined(club):
    staff = club.guild.create_role("Staff")
    ann, bo = (club.member(name, roles=[staff]) for name in ("Al", "Bea"))
    overwrites = {
        club.guild.default_role: discord.PermissionOverwrite(view_channel=False),
        staff: discord.PermissionOverwrite(view_channel=True),
        club.guild.roles[club.bot.user.name]: discord.PermissionOverwrite(view_channel=True),
    }
    public = club.channel
    club.channel = club.guild.create_text_channel("staff", overwrites=overwrites)
    await queue_up(club, ann)
    club.channel = public
    earlier = await open_games(club, bo)

    club.env.backend.remove_member_role(club.guild.id, bo.id, staff.id)
    await club.env.settle()

    assert (await open_games(club, bo)).content.startswith("No game is looking for players")
    assert "Nobody is waiting there now" in await refusal(bo, earlier)


@pytest.mark.long
async def test_the_longest_page_of_games_and_a_long_queue_are_shown_whole(club):
    club.table.cooldowns.enabled = False
    for number in range(6):
        club.channel = club.guild.create_text_channel(f"table-{number}")
        players = [club.member(f"{'*_' * 15}{number}{seat}") for seat in range(3)]
        await club.say(players[0], "game new", title="*_" * 30)
        for person in players[1:]:
            await club.say(person, "game join")
        wishes = Wishes(paces=frozenset({Pace.STEADY, Pace.RELAXED}), boards=frozenset(BOARDS))
        async with club.table.database.writing() as session:
            await queue.put(session, Entry(club.caller(players[0]), wishes, club.now))

    answer = await club.run(club.spectator, "games", show="open")

    assert "And 1 more" in answer.followups[-1].content
    assert {"Join #6", "Queue with 5", "Next", "Running (0)"} <= set(labels_of(answer.response))


async def test_somebody_who_is_away_is_passed_over_and_told_once(club):
    ann, bo, *_ = club.people
    club.grant(INVITATION)
    await queue_up(club, ann)
    await club.say(ann, "away", until="3 days")
    assert (await open_games(club, bo)).content.startswith("No game is looking for players")

    await queue_up(club, bo)
    await club.wait(days=1)
    await club.finish()
    assert club.story.count("so I seat you in no game") == 1
    assert (club.pings, club.channel.threads) == ([ann.id], [])

    await club.wait(days=3)
    await club.finish()
    assert len(club.channel.threads) == 1


async def test_somebody_who_queues_while_away_is_told_in_the_answer(club):
    ann = club.people[0]
    await club.say(ann, "away", until="3 days")

    assert "You are away until" in (await club.say(ann, "queue", players="2")).content
    await club.finish()
    assert not club.posts
