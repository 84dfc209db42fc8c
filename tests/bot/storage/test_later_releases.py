"""What releases since 0.2.0 store around their games: the club, and mail."""

from dataclasses import replace
from email import message_from_string, policy

import pytest

from bot.features import history, lobby, moderation
from bot.features.club import queue
from bot.features.club.leagues import commands as leagues
from bot.features.club.wishes import BOARDS, Wishes
from bot.features.review import kept_review, review
from bot.features.sandbox import commands
from bot.fronts.discord.identity import channel, person
from bot.messages.people import Caller
from bot.storage.kinds import Status
from engine import shipped_board
from tests.bot.mail.office import Office
from tests.bot.storage.helpers import contents, delivered
from tests.bot.storage.releases import RELEASES, each_of, opened, settings_in
from tests.fixtures.beyond_games import club_at

NEW_THREAD = 7
CONVERTED = {
    "0.2.0": {
        "game": {"reminder_seconds", "deadline_seconds", "hints", "proposals", "attended_turn"},
        "league_member": {"has_left"},
        "plan": {"orders"},
    }
}


@pytest.fixture(params=each_of(RELEASES[1:]))
async def release(request, address, tmp_path):
    async with opened(request.param, address, tmp_path) as release:
        yield release


def member(release, number, place="channel"):
    return Caller(person(number), "Bo", release.server, channel(release.index["club"][place]))


async def test_no_row_loses_a_value(release, address):
    stored, migrated = await release.stored(), await contents(address)
    converted = CONVERTED.get(release.folder.name, {})

    for name in stored.keys() - {"alembic_version"}:
        for old, new in zip(stored[name], migrated[name], strict=True):
            changed = {column for column in old if old[column] != new.get(column, ())}
            assert changed <= converted.get(name, set())
    if release.folder.name != "0.2.0":
        return
    for old, new in zip(stored["league_member"], migrated["league_member"], strict=True):
        assert new["exit"] == ("LEFT" if old["has_left"] else None)
    for row in stored["game"]:
        game = await release.table.game(row["id"])
        votes = {str(each): [*map(str, game.proposals.agreed_by(each))] for each in game.proposals}
        assert (game.settings, votes) == (settings_in(row), row["proposals"])


async def test_owed_posts_go_out(release):
    owed = (await release.stored())["post"]
    stories = {post["nonce"] for post in owed if post["kind"] == "STORY"}

    assert stories
    assert stories <= (await delivered(release.table)).messages.keys()


async def test_corrections_reviews_and_sandboxes_are_kept(release):
    table, onlooker = release.table, release.moderator("plans")
    ann = replace(onlooker, person=(await table.game(onlooker)).seats[0].person)

    assert "A house ruling" in str(await history.log(table, release.moderator("corrected")))
    assert "Turn 1: finish building" in str(await commands.try_moves(table, ann, ""))
    async with table.look(release.moderator("over")) as game:
        stored = await kept_review(game)
    assert stored.chances
    for mistake in stored.mistakes:
        page = str(await review(table, release.moderator("over"), mistake.seat))
        assert all(sentence[-1] in page for sentence in mistake.why)


async def test_a_league_goes_on_to_its_next_round(release):
    moderator = replace(member(release, 1, "thread"), is_moderator=True, is_sure=True)
    async with club_at(release.table, NEW_THREAD) as club:
        await moderation.end_by_moderator(release.table, moderator)

    assert "Winter" in str(await leagues.standings(club, member(release, 1)))
    game = await release.table.game(replace(moderator, channel=channel(NEW_THREAD)))
    assert "round 2" in game.title


async def test_the_queue_and_an_invitation_still_stand(release):
    table, bo = release.table, member(release, release.index["club"]["invited"])
    async with club_at(table, NEW_THREAD) as club:
        await queue.join(club, member(release, 1), Wishes(boards=frozenset(BOARDS)))
    await lobby.join(table, bo)

    assert (await table.game(bo)).status is Status.RUNNING
    found = await table.game(replace(bo, channel=channel(NEW_THREAD)))
    assert bo.person in found.seats.people
    assert found.board == shipped_board()


async def test_mail_is_sent_read_and_not_read_twice(release):
    office, facts = Office(release.table), release.index["mail"]
    read, unread = (
        message_from_string(facts[n], policy=policy.default) for n in ("read", "unread")
    )
    await office.receiver.tidy()
    await office.jobs.resume()
    await office.finish()
    (owed,) = set(office.sent) - set(office.writer("Cy", "cy@staff.test").inbox)

    assert list(owed.message.iter_attachments())
    assert await office.receive(read) == []
    assert "issues 3 shares" in (await office.receive(unread))[0]
    assert "You are in" in await office.writer("Di").sit_down(f"join {facts['code']}")
    await office.jobs.stop()
