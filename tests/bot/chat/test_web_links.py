"""A game's page, as Discord shows it: the public link, and the button for a private one."""

import re
from dataclasses import replace

import pytest

from bot.commands import press
from bot.features import pages
from bot.fronts.discord.layout import fitted
from bot.messages.controls import PlayOnTheWeb
from bot.messages.message import entries_of
from bot.messages.refusals import Refusal
from bot.wording.pages import with_its_page
from bot.wording.prompts import prompt
from engine import Phase
from tests.bot.chat.test_pinned import MAY_PIN, pin
from tests.bot.club import controls_of, labels_of
from tests.engine.playouts import playout

URL = "https://games.example.org/everest"
BUTTON = "Play on the web"


@pytest.fixture
async def web(club):
    await club.restart(web_url=URL)
    return club


def secret_in(answer):
    return re.search(rf"\[Sign in and play\]\(<{URL}/g/\w+/#(\w+)>\)", answer.content)[1]


async def public_link(club):
    return f"-# [Open the game's page](<{(await club.game()).page_url}>)"


async def test_with_no_web_url_nothing_offers_a_page_and_an_old_button_says_why(web):
    ann = web.people[0]
    await web.say(ann, "game new")
    old = web.prompt
    assert "play on the web" in (await web.say(ann, "privacy")).content
    await web.restart(web_url="")

    assert "no web page" in (await web.tap(ann, old, BUTTON)).content
    await web.say(web.people[1], "game join")
    assert BUTTON not in labels_of(web.prompt)
    assert "page" not in web.prompt.content
    assert "web" not in (await web.say(ann, "privacy")).content


async def test_the_lobby_the_prompt_and_the_pin_each_link_and_sign_a_player_in(web):
    ann, secrets = web.people[0], []

    async def check(post):
        assert post.content.endswith(await public_link(web))
        secrets.append(secret_in(await web.tap(ann, post, BUTTON)))
        _, person = await pages.sign_in(web.table, 1, secrets[-1], None)
        assert person == web.caller(ann).person

    web.grant(MAY_PIN)
    await web.say(ann, "game new")
    await check(web.prompt)
    await web.say(web.people[1], "game join")
    await web.begin()
    await check(next(post for post in web.posts if "it is your turn" in post.content))
    await check(pin(web))

    posted = repr(web.door.posts).encode()
    stored = b"".join(file.read_bytes() for file in web.file.parent.glob("everest.*"))
    assert (await web.game()).page.encode() in posted
    assert not [secret for secret in secrets if secret.encode() in posted + stored]


async def test_a_direct_message_signs_its_player_in(web):
    for person in web.people[:2]:
        await web.say(person, "remind", by="dm")
    await web.start()
    due = await web.due()
    *_, message = due.user.dm_channel.history()
    (button,) = (each for each in controls_of(message) if each["label"] == BUTTON)

    answer = (await due.user.click(message, custom_id=button["custom_id"])).response

    assert message.content.endswith(await public_link(web))
    assert await pages.name_on_link(web.table, 1, secret_in(answer)) == due.name


async def test_a_spectator_gets_the_address_and_no_secret(web):
    await web.start()

    answer = await web.tap(web.spectator, web.prompt, BUTTON)

    assert f"(<{(await web.game()).page_url}>)" in answer.content
    assert "only watch" in answer.content
    assert "#" not in answer.content


async def test_no_other_channel_learns_the_address(web):
    await web.start()
    game, ann = await web.game(), web.people[0]
    web.channel = web.guild.create_text_channel("elsewhere")
    await web.env.settle()
    await web.say(web.people[2], "game new")

    answers = [
        await web.say(ann, "games", show="running"),
        await web.say(ann, "mygames"),
        await web.say(ann, "board", game="#1"),
        await web.say(ann, "log", game="#1"),
    ]
    strayed = await press(web.table, replace(web.caller(), stamp=game.stamp), PlayOnTheWeb())

    assert not [each for each in answers if game.page in each.content]
    assert "moved on" in str(strayed)
    assert game.page not in str(strayed)


async def test_signing_out_everywhere_ends_sign_ins_and_links(web):
    await web.start()
    ann = web.people[0]
    answer = await web.tap(ann, web.prompt, BUTTON)
    secret = secret_in(answer)
    token, _ = await pages.sign_in(web.table, 1, secret, None)

    assert "signed out" in (await web.tap(ann, answer, "Sign out everywhere")).content

    assert await pages.people_in(web.table, token) == []
    with pytest.raises(Refusal, match="cancelled"):
        await pages.name_on_link(web.table, 1, secret)


async def test_in_a_full_prompt_the_button_stands_in_for_help_and_offers_it(web):
    await web.start(3)
    await web.skip_until(lambda state: state.phase is Phase.ACTIONS and state.turn == 2)
    await web.play("action resupply")
    assert len(web.prompt.components) == 5

    assert labels_of(web.prompt)[-5:] == ["Catch up", "Try it", "Plan ahead", "Board", BUTTON]
    assert "Help" in labels_of(await web.tap(web.spectator, web.prompt, BUTTON))


@pytest.mark.long
async def test_the_button_fits_every_prompt_of_a_game_and_displaces_at_most_help(web):
    await web.start(players=3)
    game, phases = await web.game(), set()

    def labels(message):
        rows = fitted(message).controls
        assert len(rows) <= 5
        assert all(len(row) <= 5 for row in rows if isinstance(row, list))
        return {each.label for row in rows for each in entries_of(row)}

    for state, *_ in playout(3, 2, 0.2, 0)[:150]:
        game.position = state
        without, with_it = labels(message := prompt(game)), labels(with_its_page(game, message))
        assert with_it - without == {BUTTON}
        assert without - with_it <= {"Help"}
        phases.add(state.phase)
    assert len(phases) >= 6


async def test_help_leads_to_the_board_editor_only_where_there_are_pages(web):
    async def every_command():
        ann = web.people[0]
        return (await web.tap(ann, await web.say(ann, "help"), "Every command")).content

    assert f"[make a board](<{URL}/editor/>)" in await every_command()
    await web.restart(web_url="")
    assert "make a board" not in await every_command()
