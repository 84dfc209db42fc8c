"""A reply is played whole or not at all, and nothing in it is dropped unseen."""

import textwrap

import pytest

from bot.game.steps import act
from bot.storage.kinds import Decider
from engine.notation.reading import read_move
from tests.bot.club import TO_BUILDING


async def played(office):
    async with office.table.look(1) as game:
        steps = await game.history.steps(range(1, game.timeline.revision + 1))
    return [step.action for step in steps]


async def after(office, pair, *moves):
    """Whoever is then due, and how many moves there have been."""
    async with office.table.open(1) as game:
        for move in moves:
            act(game, game.state.due, read_move(move, game.state), Decider.PLAYER, game.due_person)
        game.ask_afresh()
        await office.table.save(game)
    await office.finish()
    return next(each for each in pair if each.name == game.due.name), len(moves)


async def test_a_correction_plays_nothing_until_its_reading_is_confirmed(office, pair):
    due, before = await after(office, pair, "shares 2", "shares 2")

    question = await due.reply("bid 3\nsorry, I mean bid 4")

    assert (await played(office))[before:] == []
    assert 'I am not sure about: - "sorry, I mean bid 4". Do you mean this? - Bid $4' in question
    assert '- Bid $3 → reply "bid 3"' in question
    assert "nothing changed" in await due.reply("no")
    assert "bids $4" in await due.reply("Yes please", question)
    assert "already moved" in await due.reply("yes", question)
    assert (await played(office))[before:] == ["bid 4"]


async def test_wrapped_lines_and_tag_lines_while_building(office, pair):
    due, before = await after(office, pair, *TO_BUILDING)
    trial = "try build Khumbu F12 Icefall; build Icefall F10 Western Cwm; pass; engine; pass"

    assert 'I read "pass" as more of the line above' in await due.reply(textwrap.fill(trial, 76))
    assert "Khumbu E13 D12 C12 Lho La: $" in await due.reply("build Khumbu E13 D12\nC12 Lho La")
    assert (await played(office))[before:] == []

    assert 'did not act on "Pass it on"' in await due.reply("build Khumbu Icefall\nPass it on")
    await due.reply("Hi, Icefall Western Cwm\npass")
    assert (await played(office))[before:] == ["build F13 F12 F11", "build F11 F10 F9", "pass"]


@pytest.mark.parametrize("line", ["deadline 3 dayz", "zone Nowhere", "plan builds Nowhere", "stop"])
async def test_a_command_that_would_fail_keeps_the_move_above_it_from_being_played(
    office, pair, line
):
    assert f'not sure about: - "{line}"' in await pair[0].reply(f"shares 2\n{line}")
    assert await played(office) == []


async def test_commands_that_would_work_are_done_once_with_the_move(office, pair):
    answer = await pair[0].reply("shares 2.\nZone London.\nquiet 22:00-07:00\nDeadline 3 days.")

    assert answer.said.count("proposes") == 1
    assert "22:00" in answer
    assert "waiting for" in await pair[0].reply("Status.")
    assert await played(office) == ["shares 2"]


async def test_a_line_that_comes_again_with_the_yes_is_a_signature_from_then_on(office, pair):
    first, second = pair
    motto = "\nNo summit is worth a finger"

    assert "not sure about" in await first.reply(f"shares 2{motto}")
    assert "not sure about" in await first.reply(f"shares 2{motto}")
    await first.reply(f"yes{motto}")
    await second.reply("shares 2")
    await first.reply(f"bid 1{motto}")

    assert await played(office) == ["shares 2", "shares 2", "bid 1"]


@pytest.mark.long
async def test_a_banner_in_any_language_costs_one_question_and_never_blocks_stop(office, pair):
    first, second = pair
    banner = "HUOMIO: Tämä viesti on tullut organisaation ulkopuolelta.\nÄlä avaa liitteitä.\n\n"

    assert "not sure about" in await first.reply(f"{banner}shares 2")
    await first.reply(f"{banner}Yes, do that.")
    await second.reply("shares 2")
    await office.receive(first.draft(f"{banner}bid 1", first.inbox[-1]))

    assert await played(office) == ["shares 2", "shares 2", "bid 1"]
    assert "no more mail. You keep" in await second.reply(f"{banner}stop")


async def test_a_signature_is_learnt_on_sitting_down_but_no_command_is(office):
    ann, motto = office.writer("Ann"), "\nNo summit is worth a finger"
    await ann.write("new short")

    assert 'did not act on "start"' in await ann.reply(f"yes\nstart{motto}")
    await office.receive(ann.draft(f"add-computer easy\nstart{motto}", ann.inbox[-1]))

    assert (await office.table.game(1)).position


async def test_a_learnt_footers_unsubscribe_stops_no_mail_but_a_typed_one_does(office):
    ann, footer = office.writer("Ann"), "\n\nHill Walkers\nUnsubscribe"
    await ann.write("new short")
    await ann.reply(f"yes{footer}")

    assert "no more mail. You keep" not in await ann.reply(footer)
    assert "no more mail. You keep" in await ann.reply(f"unsubscribe{footer}")


async def test_a_yes_that_is_taken_back_resigns_and_erases_nobody(office, pair):
    first, _ = pair

    await first.reply("resign")
    assert "not sure about" in await first.reply("yes\nno, wait")
    question = first.inbox[-1]
    await first.reply("erase")
    await first.reply("yes\nno, wait")
    assert await played(office) == []

    await first.reply("yes", question)
    assert await played(office) == ["resign"]


async def test_a_command_among_the_quoted_lines_is_named_and_not_done(office, pair):
    first, _ = pair
    await first.reply("shares 2")

    assert 'did not act on "undo"' in await first.reply("-- \nundo")
    assert await played(office) == ["shares 2"]


async def test_a_mail_that_is_too_long_to_read_is_asked_about(office, pair):
    question = await pair[0].reply("shares 2" + "\nLorem ipsum." * 300)

    assert "too long for me to read" in question
    assert await played(office) == []
