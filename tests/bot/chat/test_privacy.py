import pytest

from tests.bot.storage.helpers import contents


async def test_privacy_shows_the_hosts_contact_and_policy(club):
    assert "ask this server's moderators" in (await club.say(club.spectator, "privacy")).content

    await club.restart(contact="*Mo* on the forum", privacy_policy="https://example.org/a_b")
    answer = await club.say(club.spectator, "privacy")

    assert r"contact \*Mo\* on the forum" in answer.content
    assert "<https://example.org/a_b>" in answer.content
    assert "nothing stored" in (await club.tap(club.spectator, answer, "Erase me")).content


@pytest.mark.long
async def test_a_person_is_erased_only_after_confirming(club):
    await club.start(3)
    cy = club.people[2]
    await club.say(cy, "notes", add="Go north")
    await club.say(cy, "remind", zone="Tokyo")
    before = await contents(str(club.file))

    question = await club.tap(cy, await club.say(cy, "privacy"), "Erase me")
    assert "A computer takes each of your seats" in question.content
    await club.tap(cy, question, "Keep it")
    assert await contents(str(club.file)) == before

    question = await club.tap(cy, await club.say(cy, "privacy"), "Erase me")
    assert "You are erased" in (await club.tap(cy, question, "Erase everything")).content

    after = repr(await contents(str(club.file)))
    assert not any(trace in after for trace in (str(cy.id), "'Cy'", "Go north", "Tokyo"))
    assert await club.names() == ["Ann", "Bo", "Yak"]


async def test_whoever_inherits_an_erased_persons_lobby_is_told(club):
    ann, bo, *_ = club.people
    await club.say(ann, "game new")
    await club.say(bo, "game join")

    question = await club.tap(ann, await club.say(ann, "privacy"), "Erase me")
    await club.tap(ann, question, "Erase everything")

    assert f"{bo.mention}: The game is now yours to start." in club.story
