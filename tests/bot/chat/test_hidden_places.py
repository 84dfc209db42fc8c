"""Private threads, and channels that the bot cannot view."""

from dataclasses import replace

import discord
import pytest

from bot.features.club import queue
from bot.features.club.queue import Entry
from bot.features.club.wishes import Wishes
from bot.fronts.discord import identity


@pytest.fixture
async def home(club):
    """The channel, once everyone has gone to a private thread in it."""
    home = club.channel
    await club.thread(is_private=True)
    await club.mention_bot()
    return home


@pytest.fixture
async def obfuscated(club):
    """Discord shows the bot such a channel as shut to everyone, whoever can really see it."""
    shut = {club.guild.roles[club.bot.user.name]: discord.PermissionOverwrite(view_channel=False)}
    club.channel = club.guild.create_text_channel("members", overwrites=shut)
    await club.env.settle()
    denied = str(discord.Permissions(view_channel=True).value)
    club.env.bot._connection.parse_channel_update(
        {
            "id": club.channel.id,
            "guild_id": club.guild.id,
            "type": 0,
            "position": 0,
            "name": "___hidden___",
            "flags": 1 << 17,
            "permission_overwrites": [
                {"id": club.guild.id, "type": 0, "allow": "0", "deny": denied}
            ],
        }
    )


async def test_a_game_asked_for_in_a_private_thread_stays_in_it(club, home):
    ann, bo, *_ = club.people

    assert "I opened it here" in (await club.say(ann, "game new", thread=True)).content
    assert "would be public" in (await club.say(bo, "game new", thread=True)).content
    assert "public threads" in (await club.say(club.moderator, "league new", title="Cup")).content
    assert [thread.id for thread in home.threads] == [club.channel.id]


async def test_the_queue_takes_nobody_from_a_private_thread(club, home):
    for options in ({}, {"players": "2"}):
        assert "would be public" in (await club.say(club.people[0], "queue", **options)).content

    async with club.table.database.writing() as session:  # As release 0.2.0 let them.
        for person in club.people[:2]:
            caller = replace(club.caller(person), top_channel_id=home.id, is_private=True)
            await queue.put(session, Entry(caller, Wishes(), club.now))
    await club.wait(seconds=30)
    await club.finish()

    assert club.story.count("I have taken you off the queue") == 2
    assert [thread.id for thread in home.threads] == [club.channel.id]


async def test_a_game_in_a_private_thread_says_that_it_is_unrated_and_is(club, home):
    ann, bo, *_ = club.people
    await club.start()
    await club.play("shares 1")
    await club.tap(bo, await club.say(bo, "game resign"), "Resign")
    await club.say(bo, "game rematch")

    assert "unrated, as it is in a private thread" in club.prompt.content
    inside = (await club.say(ann, "stats", person=ann)).content
    assert "1 win" in inside
    assert "No rating yet" in inside
    club.channel = home
    assert "no games to show" in (await club.say(club.spectator, "stats", person=ann)).content
    assert "0 games, with 0 under way" in (await club.say(club.spectator, "stats")).content
    assert "No game is" in (await club.say(club.spectator, "games")).content
    assert await club.offers(club.spectator, "log", "game") == {}


async def test_an_obfuscated_channel_shuts_nobody_out_and_lets_no_outsider_in(club, obfuscated):
    ann, bo, *_ = club.people
    assert "You are in" in (await club.say(ann, "game new", invite=bo)).content
    channel = identity.channel(club.channel.id)
    places = club.table.places[identity.FRONT]
    assert await places.is_seen_by(club.guild.id, channel, identity.person(bo.id))

    club.channel = club.guild.create_text_channel("elsewhere")

    assert "gathering players" in (await club.say(ann, "mygames")).content
    assert "Ann so far" in (await club.say(ann, "games")).content
    assert "No game is" in (await club.say(club.spectator, "games")).content
