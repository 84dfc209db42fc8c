"""The queue: asking to be found a game. A person has at most one entry on each server."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlmodel import and_, col, delete, select, update
from sqlmodel.ext.asyncio.session import AsyncSession

from bot.commands import handles
from bot.features.club.wishes import (
    BOARDS,
    Pace,
    Wishes,
    in_words,
    read_wishes,
    time_allowed,
    write_wishes,
)
from bot.game.posts import Address
from bot.game.preferences import load_preferences
from bot.limits import Effort
from bot.messages.controls import Control, Scope, written_as
from bot.messages.message import Button, Done, Message, Tone
from bot.messages.people import Caller, Channel, Person, tidy_name
from bot.messages.refusals import Refusal
from bot.messages.spans import Code, Command, Mention, Strong, When, Where, Words, item, note
from bot.storage.models import GameRow, PersonRow
from bot.storage.models.club import QueueRow
from bot.table import Table
from engine import shipped_board
from engine.game import PLAYER_COUNTS

LIFETIME = timedelta(days=7)

_LOTS_SHOWN = 5

QUEUE = "The queue of server"


class Entry(NamedTuple):
    """One person's place in the queue."""

    caller: Caller
    """Who made it, and where."""
    wishes: Wishes
    made_at: datetime
    knows_of_holdup: bool = False
    knows_of_passing_over: bool = False
    away_until: datetime | None = None
    """It may have passed."""

    def is_away(self, now: datetime) -> bool:
        return self.away_until is not None and self.away_until > now

    @property
    def home(self) -> Channel:
        """The channel or forum that it was made in or under, which its maker could see."""
        return self.caller.home

    @property
    def address(self) -> Address:
        return Address(self.caller.server, self.caller.channel)

    @property
    def mention(self) -> Mention:
        return Mention(self.caller.name, self.caller.person)

    @property
    def lapses_at(self) -> datetime:
        return self.made_at + LIFETIME


@written_as("queue-form {wishes}", Scope.ANYWHERE)
class ShowQueueForm(Control, frozen=True):
    wishes: str = ""


@written_as("queue-join {wishes}", Scope.ANYWHERE)
class JoinQueue(Control, frozen=True):
    wishes: str


@written_as("queue-beside {channel} {wishes}", Scope.ANYWHERE)
class QueueBeside(Control, frozen=True):
    """Joins those who asked in a channel for the same game, from anywhere that it is seen."""

    channel: int
    wishes: str


@written_as("queue-leave", Scope.ANYWHERE)
class LeaveQueue(Control, frozen=True): ...


LEAVE = Button("Leave the queue", LeaveQueue())


async def ask(table: Table, caller: Caller, given: Wishes, is_leaving: bool) -> Message:
    """Join or leave the queue. With no wish at all, show the caller's entry or else the form.

    Whatever is empty in `given` takes its default.
    """
    if is_leaving and any(given):
        raise Refusal("To leave the queue, give ", Code("leave"), " alone.")
    if is_leaving:
        return await leave(table, caller)
    usual = Wishes()
    if any(given):
        counts, paces, boards = given
        wishes = Wishes(counts or usual.counts, paces or usual.paces, boards or usual.boards)
        return await join(table, caller, wishes)
    async with table.database.reading() as session:
        entry = await entry_of(session, caller)
        everyone = await entries(session, caller.server)
    if entry:
        return waiting(entry, everyone, table.clock())
    _require_public(caller)
    return form(usual)


@handles(ShowQueueForm)
async def show_form(table: Table, caller: Caller, wishes: str) -> Message:
    return form(read_wishes(wishes))


@handles(JoinQueue)
async def submit_form(table: Table, caller: Caller, wishes: str) -> Message:
    return await join(table, caller, read_wishes(wishes))


@handles(QueueBeside)
async def join_others(table: Table, caller: Caller, channel: int, wishes: str) -> Message:
    async with table.database.reading() as session:
        waiting = await seen_by(session, caller, table.clock())
    there = next((each.caller for each in waiting if each.caller.channel.id == channel), None)
    if there is None:
        raise Refusal("Nobody is waiting there now. ", Command("queue"), " puts you in the queue.")
    if caller.home != there.home or caller.is_private:
        caller = replace(
            caller, channel=there.channel, top_channel_id=there.home.id, is_private=False
        )
    return await join(table, caller, read_wishes(wishes))


async def join(table: Table, caller: Caller, wishes: Wishes) -> Message:
    """Put the caller in the queue, in place of any entry that they had."""
    _require_public(caller)
    table.spend(caller, Effort.NEW_GAME)
    now = table.clock()
    async with table.database.writing(queue=caller.server, receipt=caller.receipt) as session:
        earlier = await entry_of(session, caller)
        own = await load_preferences(session, caller.server, caller.person)
        entry = Entry(caller, wishes, now, False, own.is_away(now), own.away_until)
        await put(session, entry)
        everyone = await entries(session, caller.server)
    table.wake(QUEUE, caller.server)
    answer = waiting(entry, everyone, now)
    if earlier and earlier.home != entry.home:
        return answer.followed_by(note("This replaces your entry in ", Where(earlier.home), "."))
    return answer


@handles(LeaveQueue)
async def leave(table: Table, caller: Caller) -> Message:
    async with table.database.writing(receipt=caller.receipt) as session:
        if not await withdraw(session, caller):
            raise Refusal("You are not in the queue. ", Command("queue"), " puts you in it.")
    return Done("✓ You have left the queue.")


def _require_public(caller: Caller) -> None:
    if caller.is_private:
        raise Refusal(only_in_public(caller))


def only_in_public(caller: Caller) -> Words:
    return (
        "This thread is private, and the queue's games would be public. Open one here with ",
        (Command("game new"), ", or use ", Command("queue"), " in ", Where(caller.home), "."),
    )


def form(wishes: Wishes) -> Message:
    counts, paces, boards = wishes
    by_count = [
        _switch(f"{n} players", n in counts, wishes._replace(counts=counts ^ {n}))
        for n in PLAYER_COUNTS
    ]
    by_pace = [_switch(p.title(), p in paces, wishes._replace(paces=paces ^ {p})) for p in Pace]
    by_board = [
        _switch(f"{shipped_board(b).name} board", b in boards, wishes._replace(boards=boards ^ {b}))
        for b in BOARDS
    ]
    send = Button("Find me a game", JoinQueue(write_wishes(wishes)), Tone.MAIN, all(wishes))
    words = (
        (Strong("What suits you?"), " Tap to tick or untick."),
        [item(Strong(pace.title()), f": {time_allowed(pace)}") for pace in Pace],
        note(
            "The game starts as soon as enough people here fit."
            if all(wishes)
            else "Tick at least one number of players, one pace and one board."
        ),
    )
    return Message(words, [by_count, by_pace, by_board, [send]])


def _switch(label: str, is_on: bool, once_tapped: Wishes) -> Button:
    control = ShowQueueForm(write_wishes(once_tapped))
    return Button(f"✓ {label}", control, Tone.MAIN) if is_on else Button(label, control)


def waiting(entry: Entry, everyone: Iterable[Entry], now: datetime) -> Message:
    """Tell somebody that they are in the queue, and who else is."""
    person = entry.caller.person
    there = (each for each in everyone if each.home == entry.home and not each.is_away(now))
    others = sum(each.caller.person != person for each in there)
    company = {0: "Nobody else is", 1: "1 other person is"}.get(others, f"{others} others are")
    words = (
        ("You are in the queue in ", Where(entry.home), f", for {in_words(entry.wishes)}. "),
        "When enough people fit, I start the game and ping you.",
        (" ", passed_over(entry)) if entry.is_away(now) else (),
        note(f"{company} queueing there. Your entry lapses ", When(entry.lapses_at), "."),
    )
    return Message(words, [[Button("Change", ShowQueueForm(write_wishes(entry.wishes))), LEAVE]])


def passed_over(entry: Entry) -> Words:
    assert entry.away_until
    until, back = When(entry.away_until, is_relative=False), Command("away", "back")
    return (
        "You are away until ",
        until,
        ", so I seat you in no game till then. ",
        back,
        " ends that.",
    )


def overview(waiting: Sequence[Entry], reader: Person) -> Message:
    """How many wait for which games and where, with a button to join each lot."""
    alike: dict[tuple[Channel, Wishes], list[Entry]] = defaultdict(list)
    for entry in waiting:
        alike[entry.home, entry.wishes].append(entry)
    lots = sorted(alike.values(), key=len, reverse=True)
    lines, buttons = [], []
    for number, lot in enumerate(lots[:_LOTS_SHOWN], start=1):
        first, is_theirs = lot[0], any(each.caller.person == reader for each in lot)
        who = "1 person waits" if len(lot) == 1 else f"{len(lot)} people wait"
        you = (" That is you." if len(lot) == 1 else " You are one.") * is_theirs
        words = f"{who} in ", Where(first.home), f" for {in_words(first.wishes)}.{you}"
        lines.append(item(words, number=number if lots[1:] else None))
        control = QueueBeside(first.caller.channel.id, write_wishes(first.wishes))
        label = f"Queue with {number}" if lots[1:] else "Queue with them"
        buttons += [] if is_theirs else [Button(label, control, Tone.MAIN)]
    rest = sum(map(len, lots[_LOTS_SHOWN:]))
    more = note(f"And {rest} more, with other wishes.") if rest else ()
    return Message((Strong("In the queue"), lines, more), [buttons] if buttons else [])


async def servers(session: AsyncSession, front: str) -> list[int]:
    query = select(QueueRow.server_id).where(QueueRow.front == front).distinct()
    return list(await session.exec(query))


async def entries(session: AsyncSession, server: int) -> list[Entry]:
    """A server's queue, oldest first."""
    theirs = and_(PersonRow.server_id == server, PersonRow.person == QueueRow.person)
    query = select(QueueRow, PersonRow.away_until).outerjoin(PersonRow, theirs)
    query = query.where(QueueRow.server_id == server)
    rows = await session.exec(query.order_by(col(QueueRow.made_at), col(QueueRow.person)))
    return [_entry(*row) for row in rows]


async def seen_by(session: AsyncSession, caller: Caller, now: datetime) -> list[Entry]:
    """The entries that could be seated now, in channels that the caller can see."""
    everyone = await entries(session, caller.server)
    ready = [each for each in everyone if not (each.is_away(now) or each.caller.is_private)]
    sees = caller.sight().sees
    return [e for e in ready if e.home == caller.home or sees(e.home.id, e.home.id, False)]


async def entry_of(session: AsyncSession, caller: Caller) -> Entry | None:
    everyone = await entries(session, caller.server)
    return next((each for each in everyone if each.caller.person == caller.person), None)


async def put(session: AsyncSession, entry: Entry) -> None:
    caller = entry.caller
    await withdraw(session, caller)
    row = QueueRow(
        server_id=caller.server,
        person=str(caller.person),
        name=tidy_name(caller.name),
        front=caller.channel.front,
        channel_id=caller.channel.id,
        top_channel_id=entry.home.id,
        is_private=bool(caller.is_private),
        counts=sorted(entry.wishes.counts),
        paces=sorted(entry.wishes.paces),
        boards=sorted(entry.wishes.boards),
        made_at=entry.made_at,
        knows_of_passing_over=entry.knows_of_passing_over,
    )
    session.add(row)


async def withdraw(session: AsyncSession, caller: Caller) -> bool:
    """Remove the caller's entry, and return whether they had one."""
    return bool((await session.exec(delete(QueueRow).filter_by(**_key(caller)))).rowcount)


async def take(session: AsyncSession, entry: Entry) -> bool:
    """Remove an entry and return True, unless it was withdrawn or changed since it was read."""
    unchanged = delete(QueueRow).filter_by(**_key(entry.caller), made_at=entry.made_at)
    return bool((await session.exec(unchanged)).rowcount)


async def note_told(session: AsyncSession, told: Iterable[Entry], **knows: bool) -> None:
    for entry in told:
        its_row = update(QueueRow).filter_by(**_key(entry.caller))
        await session.exec(its_row.values(knows))


async def is_free(session: AsyncSession, channel: Channel) -> bool:
    holder = select(GameRow.id).where(GameRow.holds_channel == channel.id)
    return (await session.exec(holder)).first() is None


def _key(caller: Caller) -> dict[str, object]:
    return {"server_id": caller.server, "person": str(caller.person)}


def _entry(row: QueueRow, away_until: datetime | None) -> Entry:
    caller = Caller(
        Person.stored_as(row.person),
        row.name,
        row.server_id,
        Channel(row.front, row.channel_id),
        top_channel_id=row.top_channel_id,
        is_private=row.is_private,
    )
    wishes = Wishes(frozenset(row.counts), frozenset(map(Pace, row.paces)), frozenset(row.boards))
    return Entry(
        caller, wishes, row.made_at, row.knows_of_holdup, row.knows_of_passing_over, away_until
    )
