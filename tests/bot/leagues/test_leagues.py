"""Leagues, through the real commands."""

import asyncio
import json
import re
from unittest.mock import patch

import discord
import pytest

from bot.exports import read_record, verify
from bot.features.club.leagues import wording
from bot.features.privacy import commands
from bot.fronts.discord import identity
from bot.messages.controls import read_control
from engine import shipped_board
from tests.bot.club import labels_of
from tests.bot.leagues.organiser import (
    allow_threads,
    at,
    called_off,
    league_of,
    names,
    points,
    standings,
    started,
    substitute,
    threads,
    won_by_the_first_seat,
)


def test_its_controls_keep_their_forms():
    assert list(map(read_control, ("league-join 1", "league-leave 2"))) == [
        wording.JoinLeague(1),
        wording.LeaveLeague(2),
    ]
    assert read_control("league-standings 3") == wording.ShowStandings(3)
    assert read_control("league-end 4 later") == wording.EndLeague(4, "later")


async def test_each_refusal_says_what_would_work(club):
    mo, (ann, bo, *_) = club.moderator, club.people

    async def answer(person, command, **options):
        return (await club.say(person, f"league {command}", **options)).content

    assert "A moderator can open one with `/league new`" in await answer(ann, "join")
    assert "for moderators" in await answer(ann, "new", title="Mine")
    await allow_threads(club, False)
    assert "I need **Create Public Threads**" in await answer(mo, "new", title="Winter")
    await allow_threads(club, True)
    assert "up to 60 characters" in await answer(mo, "new", title="x" * 61)
    assert "1 to 30 rounds" in await answer(mo, "new", title="Winter", rounds=0)
    await league_of(club, 2)
    assert "This channel has a league" in await answer(mo, "new", title="Spring")
    assert "already in" in await answer(ann, "join")
    assert "needs 3 players, and this has 2" in await answer(mo, "start")
    assert "for moderators" in await answer(ann, "start")
    assert "You have left" in await answer(bo, "leave")
    assert "You are not in" in await answer(bo, "leave")
    assert "1 so far: **Ann**." in await answer(bo, "standings")

    await club.tap(mo, await club.say(mo, "league end"), "Close it now")
    await club.finish()
    assert (
        club.prompt.content == f"**Winter** is called off. Moderator **Mo** closed it.\n<@{ann.id}>"
    )
    assert "is over" in (await club.tap(bo, club.posts[0], "Join")).content


async def test_a_title_stays_text(club):
    await club.say(club.moderator, "league new", title="@everyone *Cup*")
    await club.finish()

    assert r"\*Cup\*" in club.story
    assert club.pings == []


@pytest.mark.long
async def test_tables_share_a_set_up_but_not_dice_and_each_can_be_verified(club):
    await started(club, 7, deadline="2 days", board="short")
    games = []
    for table in (1, 2):
        with at(club, 1, table):
            games.append(await club.game())
    one, two = games

    assert (len(one.seats), len(two.seats)) == (4, 3)
    assert (one.board.name, one.settings.deadline_seconds) == ("Short Climb", 2 * 86400)
    assert (one.state.cubes, one.state.display) == (two.state.cubes, two.state.display)
    assert one.timeline.secrets[-1] != two.timeline.secrets[-1]
    assert set(club.pings) == {person.id for person in club.people}
    with at(club, 1, 2):
        await club.skip_until(lambda state: state.turn == 2)
        running = (await club.say(club.spectator, "game export")).attachments[0]
        assert two.timeline.secrets[-1] not in (await running.read()).decode()
        await club.say(club.moderator, "admin end")
        export = await (await club.say(club.spectator, "game export")).attachments[0].read()
        verdict = verify(read_record(export))
        assert (len(verdict.checked), verdict.unchecked) == (3, [])
        assert all(seal["hash"] in club.story for seal in json.loads(export)["seals"])


@pytest.mark.parametrize("is_archived", [False, True])
async def test_a_kill_after_a_thread_is_made_neither_loses_nor_doubles_it(club, is_archived):
    await league_of(club, 6)
    with patch.object(club.table, "create", side_effect=asyncio.CancelledError):
        await club.say(club.moderator, "league start")
        await club.finish()
    assert names(club) == ["round 1, table 1"]
    club.env.backend.edit_channel(
        threads(club)[0][1].id, {}, thread_metadata={"archived": is_archived}
    )

    await club.restart()
    await club.wait(seconds=30)
    await club.finish()

    assert names(club) == ["round 1, table 1", "round 1, table 2"]
    assert all("it is your turn" in thread.history()[-1].content for _, thread in threads(club))
    assert club.story.count("round 1 has begun") == 1


@pytest.mark.long
async def test_tables_wait_for_room_and_for_a_permission_and_say_so_once(club):
    await club.restart(games_per_server=1)
    await started(club, 6)
    await club.wait(seconds=30)
    await club.finish()
    assert club.story.count("1 table of round 1 must wait. This server is at its limit") == 1
    assert "Table 2 (waiting to open)" in await standings(club)

    await allow_threads(club, False)
    await called_off(club, 1, 1)
    assert "I need **Create Public Threads**" in club.prompt.content

    await allow_threads(club, True)
    await club.wait(seconds=30)
    await club.finish()
    assert names(club) == ["round 1, table 1", "round 1, table 2"]


async def test_a_table_that_opens_is_no_cause_to_say_again_that_others_wait(club):
    await club.restart(games_per_server=1)
    await started(club, 9)
    await called_off(club, 1, 1)

    assert names(club) == ["round 1, table 1", "round 1, table 2"]
    assert club.story.count("must wait") == 1
    question = (await club.say(club.moderator, "league end")).content
    assert "its 1 unfinished game will not count" in question
    assert "cancels 1 table still waiting" in question


@pytest.mark.long
async def test_a_leaver_is_not_seated_and_too_few_end_it(club):
    await started(club, 3)
    ann = club.people[0]
    assert "You still have a seat in" in (await club.say(ann, "league leave")).content

    winner = await won_by_the_first_seat(club, 1, 1)

    assert names(club) == ["round 1, table 1"]
    assert f"Fewer than 3 players are left. **{winner.name}** wins!" in club.prompt.content
    assert "**Ann** (left)" in await standings(club)


async def test_a_moderator_takes_an_absentee_out(club):
    await started(club, 4)
    mo, (ann, bo, *_) = club.moderator, club.people
    assert "for moderators" in (await club.say(bo, "league leave", person=ann)).content

    assert "still have a seat in" in (await club.say(mo, "league leave", person=ann)).content
    assert "already been taken out" in (await club.say(mo, "league leave", person=ann)).content
    await called_off(club, 1, 1)

    assert f"takes **Ann** out of **Winter**. That makes 3 players.\n<@{ann.id}>" in club.story
    with at(club, 2, 1):
        assert sorted(await club.names()) == ["Bo", "Cy", "Di"]


async def test_nobody_is_seated_again_who_has_left_the_server_or_lost_sight_of_the_channel(club):
    role = club.guild.create_role("Shut out")
    overwrites = {role: discord.PermissionOverwrite(view_channel=False)}
    club.channel = club.guild.create_text_channel("league", overwrites=overwrites)
    await started(club, 5)
    ann, bo, *_ = club.people
    club.env.backend.get_member(club.guild.id, ann.id).role_ids.append(role.id)
    club.guild.remove_member(bo)

    await called_off(club, 1, 1)

    assert club.story.count("**Ann** and **Bo** can no longer see") == 1
    with at(club, 2, 1):
        assert sorted(await club.names()) == ["Cy", "Di", "Ed"]


@pytest.mark.long
async def test_an_ending_undone_after_the_close_reopens_it_for_that_game_alone(club):
    await started(club, 3)
    await won_by_the_first_seat(club, 1, 1)
    await club.tap(club.moderator, await club.say(club.moderator, "league end"), "Close it now")
    with at(club, 1, 1):
        await club.undo()
        await club.finish()
    assert "is not over after all" in club.story
    assert labels_of(club.prompt) == ["Standings"]
    assert "No game has finished" in await standings(club)

    with at(club, 1, 1):
        game = await club.game()
        loser, champion = (club.person(game, seat) for seat in sorted(game.state.order))
        await club.tap(loser, await club.say(loser, "game resign"), "Resign")
        await club.finish()

    assert f"is over. **{champion.name}** wins!" in club.prompt.content
    assert "final standings" in await standings(club)
    assert len(names(club)) == 2


async def test_those_who_were_out_take_the_last_places_of_a_game_with_no_winner(club):
    await started(club, 4, rounds=1)
    ann, bo, cy, di = club.people
    with at(club, 1, 1):
        await club.tap(di, await club.say(di, "game resign"), "Resign")
        await club.say(club.moderator, "admin remove", player="Cy")
        for person in (ann, bo):
            await club.say(person, "game end")
        await club.finish()
        places = {name: int(n) for n, name in re.findall(r"(\d)\w\w: \*\*(\w+)", club.story)}

    assert places == {"Ann": 1, "Bo": 1, "Cy": 3, "Di": 4}
    assert points(club.prompt.content) == {"Ann": 5, "Bo": 5, "Cy": 2, "Di": 0}
    assert "share the title" in club.prompt.content
    assert f"<@{cy.id}>" not in club.prompt.content


async def test_deleting_a_thread_spares_nobody_who_had_left(club):
    await started(club, 3, rounds=1)
    ann = club.people[0]
    with at(club, 1, 1):
        await club.tap(ann, await club.say(ann, "game resign"), "Resign")
    club.env.backend.delete_channel(threads(club)[0][1].id)
    await club.env.settle()

    assert points(await standings(club)) == {"Ann": 0, "Bo": 4.5, "Cy": 4.5}


async def test_a_champion_who_is_erased_keeps_the_title_as_someone(club):
    await started(club, 4, rounds=1)
    champion = await won_by_the_first_seat(club, 1, 1)
    before = await standings(club)

    await commands.erase(club.table, identity.person(champion.id))

    assert await standings(club) == before.replace(champion.name, "Someone") != before
    assert "Someone won" in (await club.say(club.spectator, "games")).content


async def test_a_needless_command_hears_what_is_so_before_who_may(club):
    await started(club, 3, rounds=1)
    assert "It has started" in (await club.say(club.spectator, "league start")).content
    await called_off(club, 1, 1)
    assert "is over" in (await club.say(club.spectator, "league end")).content


async def test_a_rematch_does_not_pass_for_one_of_its_tables(club):
    await started(club, 3, rounds=1)
    await called_off(club, 1, 1)
    with at(club, 1, 1):
        await club.say(club.people[0], "game rematch")
        assert (await club.game()).title is None


async def test_suggestions_tell_its_tables_apart_whatever_its_title(club):
    await club.say(club.moderator, "league new", title="The Winter League of the Sherpa Society")
    for person in club.people:
        await club.say(person, "league join")
    await club.say(club.moderator, "league start")
    await club.finish()

    [label] = await club.offers(club.spectator, "log", "game")
    assert label.startswith("#1 · The Winter Leagu…y: round 1, table 1 · ")


async def test_a_deleted_thread_is_a_draw_and_the_last_round_can_be_named(club):
    await started(club, 5)
    assert "sits this round out, for 3 points" in club.prompt.content
    question = await club.say(club.moderator, "league end")
    assert labels_of(question) == ["After this round", "Close it now", "Keep it"]
    await club.tap(club.moderator, question, "After this round")
    assert "too late" in (await club.say(club.spectator, "league join")).content

    club.env.backend.delete_channel(threads(club)[0][1].id)
    await club.env.settle()
    await club.wait(seconds=30)
    await club.finish()

    assert "share the title!" in club.prompt.content
    assert (await standings(club)).count(": 3 points") == 5
    assert "with 0 under way" in (await club.say(club.people[0], "stats")).content


@pytest.mark.long
async def test_erasure_reaches_a_league(club):
    await started(club, 4, rounds=1)
    ann = identity.person(club.people[0].id)

    await commands.erase(club.table, ann)

    assert "Ann" not in await standings(club)
    await called_off(club, 1, 1)
    assert "Ann" not in await standings(club)
    assert not any(await commands.traces_of(club.table, ann))
    await commands.erase_server(club.table, club.guild.id)
    assert "no league here" in await standings(club)


@pytest.mark.long
async def test_a_league_on_the_second_board_keeps_to_it_and_is_rated_with_other_games(club):
    ridges, (ann, bo, *_) = shipped_board("ridges"), club.people
    await started(club, 2, rounds=2, board="ridges", two_player=True)
    assert f"on the board **{ridges.name}**" in club.story

    await club.restart()
    with at(club, 1, 1):
        end = await club.skip_until(lambda state: state.result)
        assert end.board == ridges
    await club.finish()
    with at(club, 2, 1):
        await club.play("shares 2", "shares 2")
    await won_by_the_first_seat(club, 2, 1)
    assert "**Winter** is over." in club.prompt.content
    assert sum(points(await standings(club)).values()) == 12
    with at(club, 2, 1):
        await club.say(ann, "game rematch")
        await club.say(bo, "game join")
        rematch = await club.game()
    assert [(await club.table.game(id_)).board for id_ in (2, rematch.id)] == [ridges] * 2

    await club.start()
    await club.play("shares 2", "shares 2")
    await club.tap(bo, await club.say(bo, "game resign"), "Resign")
    assert "after 3 rated games" in (await club.say(ann, "stats", person=bo)).content


@pytest.mark.long
async def test_three_rounds_of_eleven_with_a_restart_a_replacement_and_an_undone_ending(club):
    await started(club, 11, rounds=3, board="short")
    assert names(club) == [f"round 1, table {n}" for n in (1, 2, 3)]

    async def all_points():
        return points(await standings(club))

    with at(club, 1, 1):
        game = await club.game()
        replaced = club.person(game, 0)
        await substitute(club, replaced, person=club.spectator)
    assert await won_by_the_first_seat(club, 1, 1) is club.spectator
    assert (await all_points())["Sam"] == 6
    assert replaced.name not in await all_points()

    await club.restart()
    with at(club, 1, 3):
        end = await club.skip_until(lambda state: state.result)
        climber = club.person(await club.game(), end.result.winner)
    first = await won_by_the_first_seat(club, 1, 2)
    assert len(names(club)) == 6
    assert {(await all_points())[each.name] for each in (climber, first)} == {6}

    with at(club, 1, 2):
        await club.undo()
    assert (await all_points())[first.name] == 0
    for table in (1, 2, 3):
        await won_by_the_first_seat(club, 2, table)
    assert len(names(club)) == 6
    assert "Table 2 of round 1" in await standings(club)
    await called_off(club, 1, 2)
    assert len(names(club)) == 9

    await won_by_the_first_seat(club, 3, 1)
    await called_off(club, 3, 2)
    await won_by_the_first_seat(club, 3, 3)

    assert "**Winter** is over." in club.prompt.content
    final = await club.say(club.spectator, "league standings")
    assert "final standings" in final.content
    assert final.attachments[0].filename.endswith(".png")
    assert sum((await all_points()).values()) == 3 * 11 * 3
    assert len(set(names(club))) == len(names(club)) == 9
