"""What Discord's own servers do, met by the real process."""

import pytest

from tests.bot import real_discord
from tests.process.launcher import Bot
from tests.process.room import Room
from tests.process.stand_in import Fault, StandIn, until
from tests.process.stand_in.world import snowflakes

pytestmark = pytest.mark.asyncio(loop_scope="module")


def pause_of(room):
    return room.sql("SELECT pause FROM game WHERE id = :game")[0][0]


async def test_a_private_thread_is_explained_and_one_mention_lets_the_posts_in(bot):
    room = Room(bot, is_thread=True, is_private=True)

    call = await bot.discord.slash(room.channel, room.ann, "game new")

    await until(lambda: len(call.messages) == 2)
    assert "I cannot post here, as I am not in this private thread" in call.messages[1].text
    await bot.discord.mention_bot(room.channel)
    assert "Players so far" in (await room.settled()).prompt.text


async def test_a_callback_that_is_retried_after_it_got_through_counts(bot):
    room = await Room(bot).gather()
    colour = room.prompt.components[1]["components"][0]["options"][0]["label"]

    def spoil():
        return bot.discord.inject(Fault("POST /interactions/.*", status=502, after_acting=True))

    faults = [spoil()]
    assert (await room.tap(room.bo, room.prompt, colour)).text.startswith("You are in")
    faults.append(spoil())
    assert (await room.say(room.cy, "game join")).startswith("You are in")
    assert [fault.hits for fault in faults] == [1, 1]


@pytest.mark.parametrize("what", ["a channel", "a thread", "a thread's channel"])
async def test_deleting_a_games_place_sets_the_game_aside(bot, what):
    parent = await Room(bot).gather()
    thread = await Room(bot, is_thread=True, parent_id=parent.channel.id).gather()

    await bot.discord.delete_channel((thread if what == "a thread" else parent).channel)

    room = parent if what == "a channel" else thread
    await until(lambda: pause_of(room) == "CHANNEL_GONE")


async def test_a_game_waits_while_the_bot_is_out_of_its_server_but_not_for_an_outage(bot):
    gateway = bot.discord.gateway
    removed, down = [await Room(bot, guild_id=next(snowflakes)).start() for _ in range(2)]

    await gateway.begin_outage(down.channel.guild_id)
    await gateway.remove_bot(removed.channel.guild_id)
    await until(lambda: pause_of(removed) == "SERVER_GONE")
    assert pause_of(down) is None

    for room in (down, removed):
        await gateway.add_bot(room.channel.guild_id)
    await until(lambda: "I am back" in removed.story[-1])
    for room in (down, removed):
        assert (await room.say(room.due, "pass")).startswith("✓")


async def test_what_was_lost_while_the_bot_was_not_running_is_noticed(bot):
    gateway = bot.discord.gateway
    removed, down, deleted, kept = [
        await Room(bot, guild_id=next(snowflakes)).gather() for _ in range(4)
    ]
    await bot.kill()
    await gateway.remove_bot(removed.channel.guild_id)
    await gateway.begin_outage(down.channel.guild_id)
    await bot.discord.delete_channel(deleted.channel)

    await bot.start()

    await until(lambda: pause_of(removed) and pause_of(deleted))
    pauses = [pause_of(room) for room in (removed, down, deleted, kept)]
    assert pauses == ["SERVER_GONE", None, "CHANNEL_GONE", None]


async def test_an_entry_point_survives_the_first_registration(tmp_path):
    async with StandIn() as discord:
        discord.enable_activities()
        async with Bot(discord, tmp_path / "everest.db"):
            *ours, entry_point = discord.commands

    assert entry_point.items() >= real_discord.ENTRY_POINT.items()
    assert {tuple(command["integration_types"]) for command in ours} == {(0,)}
    assert len({command["id"] for command in ours}) == len(ours) > 20
