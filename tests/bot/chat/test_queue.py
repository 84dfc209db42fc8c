from datetime import UTC, datetime, timedelta
from unittest.mock import patch

import discord
import pytest

from bot.features.club.matching import Matching, best_match
from bot.features.club.queue import Entry, JoinQueue, LeaveQueue, QueueBeside, ShowQueueForm
from bot.features.club.wishes import Pace, Wishes, read_wishes
from bot.fronts.discord.permissions import INVITATION
from bot.messages.controls import read_control
from bot.messages.people import Caller, Channel, Person
from bot.storage.kinds import Status
from engine import shipped_board
from tests.bot.chat.test_gathering import forbid_threads
from tests.bot.club import labels_of


def entry(minute, counts, pace=None, channel=1, boards="everest"):
    caller = Caller(Person("test", str(minute)), str(minute), 1, Channel("test", channel))
    wishes = Wishes(
        frozenset(counts), frozenset([pace] if pace else Pace), frozenset(boards.split())
    )
    return Entry(caller, wishes, datetime(2027, 1, 1, 0, minute, tzinfo=UTC))


def test_whoever_has_waited_longest_gets_the_largest_table_that_fits():
    entries = [entry(0, [4]), entry(1, [2, 3]), entry(2, [2, 3], Pace.FAST), entry(3, [3])]
    assert best_match(entries) == (entries[1:], Pace.FAST, "everest")


@pytest.mark.parametrize(
    "other",
    [
        entry(1, [3]),
        entry(1, [2], Pace.RELAXED),
        entry(1, [2], channel=2),
        entry(1, [2], boards="ridges"),
    ],
)
def test_people_must_share_a_count_a_pace_a_board_and_a_channel(other):
    assert best_match([entry(0, [2], Pace.FAST), other]) is None


@pytest.mark.parametrize(
    ("boards", "chosen"),
    [("everest", "everest"), ("ridges", "ridges"), ("everest ridges", "everest")],
)
def test_somebody_who_accepts_either_board_gets_the_others_or_else_the_standard(boards, chosen):
    entries = [entry(0, [2], boards="everest ridges"), entry(1, [2], boards=boards)]
    assert best_match(entries).board == chosen


def test_accepting_either_board_does_not_bring_together_two_who_differ():
    boards = ("everest ridges", "ridges", "everest")
    assert best_match(entry(n, [3], boards=each) for n, each in enumerate(boards)) is None


def test_a_control_that_names_no_board_means_the_standard_one():
    assert read_wishes("2 fast") == ({2}, {Pace.FAST}, {"everest"})


def test_its_controls_keep_their_forms():
    forms = {
        "queue-form": ShowQueueForm(),
        "queue-form 2 3 fast": ShowQueueForm("2 3 fast"),
        "queue-join 4 relaxed steady": JoinQueue("4 relaxed steady"),
        "queue-beside 7 2 fast": QueueBeside(7, "2 fast"),
        "queue-leave": LeaveQueue(),
    }
    assert {text: read_control(text) for text in forms} == forms
    assert [str(control) for control in forms.values()] == list(forms)


async def queue_up(club, *people):
    for person in people:
        await club.say(person, "queue", players="2")
    await club.finish()


async def test_people_who_fit_are_seated_in_a_thread_and_pinged(club):
    ann, bo, cy, _ = club.people
    club.grant(INVITATION)
    form = await club.say(ann, "queue")
    for label in ("✓ 3", "✓ 4", "✓ Steady", "✓ Relaxed", "✓ Fast"):
        form = await club.tap(ann, form, label)
    assert "Find me a game" not in labels_of(form)
    form = await club.tap(ann, form, "Fast")
    assert "2 players at a fast pace" in (await club.tap(ann, form, "Find me")).content
    await club.say(cy, "queue", pace="relaxed", players="3 or 4")
    assert not club.channel.threads

    await queue_up(club, bo)

    assert "not in the queue" in (await club.say(ann, "queue", leave=True)).content
    assert "left the queue" in (await club.tap(cy, await club.say(cy, "queue"), "Leave")).content
    [club.channel] = club.channel.threads
    game = await club.game()
    assert (game.status, game.clock.allowed) == (Status.RUNNING, timedelta(hours=12))
    assert sorted(await club.names()) == ["Ann", "Bo"]
    assert sorted(club.pings) == [ann.id, bo.id]


async def test_people_are_seated_only_on_a_board_that_they_accept(club):
    (ann, bo, cy, _), ridges = club.people, shipped_board("ridges")
    club.grant(INVITATION)
    assert "board" not in (await club.say(ann, "queue", players="2", pace="fast")).content
    form = await club.tap(bo, await club.say(bo, "queue"), "✓ Everest")
    assert "Find me a game" not in labels_of(form)
    form = await club.tap(bo, form, ridges.name)
    assert f"pace, on the board {ridges.name}." in (await club.tap(bo, form, "Find me")).content
    await club.finish()
    assert not club.channel.threads

    either = await club.say(cy, "queue", pace="steady", board="either")
    await club.finish()

    assert f"on either board (Everest or {ridges.name})." in either.content
    [club.channel] = club.channel.threads
    assert ((await club.game()).board, sorted(await club.names())) == (ridges, ["Bo", "Cy"])
    assert f", on the board {ridges.name}. Its pace is steady" in club.story


async def test_without_threads_it_uses_the_channel_and_then_waits_for_it(club):
    ann, bo, cy, di = club.people
    await forbid_threads(club)
    await queue_up(club, ann, bo)
    assert "**Create Public Threads**" in club.story

    await queue_up(club, cy, di)
    await club.wait(hours=1)
    assert club.story.count("cannot open it yet") == 1

    await club.say(club.moderator, "admin end")
    await club.finish()
    assert sorted(await club.names()) == ["Cy", "Di"]


async def test_a_table_waits_at_the_servers_cap_until_its_entries_lapse(club):
    ann, bo, cy, _ = club.people
    club.grant(INVITATION)
    await club.restart(games_per_server=1)
    await club.say(cy, "game new")
    await queue_up(club, ann, bo)
    assert "at its limit of 1 unfinished game" in club.story

    await club.wait(days=7)
    await club.finish()

    assert not club.channel.threads
    assert club.story.count("your entry has lapsed") == 2
    assert "✓ 2 players" in labels_of(await club.tap(bo, club.posts[-1], "Queue again"))


async def test_nobody_is_seated_where_they_can_no_longer_see(club):
    ann, bo, cy, _ = club.people
    club.grant(INVITATION)
    role = club.guild.create_role("Climbers")
    overwrites = {role: discord.PermissionOverwrite(view_channel=False)}
    club.channel = club.guild.create_text_channel("quiet", overwrites=overwrites)
    await queue_up(club, ann)
    club.env.backend.get_member(club.guild.id, ann.id).role_ids.append(role.id)

    await queue_up(club, bo)
    assert not club.channel.threads
    assert "**Ann** can no longer see" in club.story
    await queue_up(club, cy)

    [club.channel] = club.channel.threads
    assert sorted(await club.names()) == ["Bo", "Cy"]


async def test_an_entry_elsewhere_says_which_it_replaces(club):
    ann, first = club.people[0], club.channel
    await queue_up(club, ann)
    assert "replaces" not in (await club.say(ann, "queue", players="3")).content

    club.channel = club.guild.create_text_channel("other")
    answer = await club.say(ann, "queue", players="3")

    assert f"This replaces your entry in <#{first.id}>." in answer.content


async def test_a_stop_between_the_thread_and_its_game_doubles_neither(club):
    club.grant(INVITATION)
    with patch.object(Matching, "_seat"):
        await queue_up(club, *club.people[:2])
    assert len(club.channel.threads) == 1

    await club.restart()
    await club.wait(minutes=1)
    await club.finish()

    [club.channel] = club.channel.threads
    assert sorted(await club.names()) == ["Ann", "Bo"]
    assert (await club.game()).id == 1
