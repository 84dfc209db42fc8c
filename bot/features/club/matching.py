"""Seating people in the queue who fit, and letting old entries lapse.

Entries leave the queue in the transaction that creates their game, so a kill loses nobody.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import product
from typing import NamedTuple

from bot.delivery.scheduler import Duty
from bot.features import lobby
from bot.features.club import queue
from bot.features.club.opening import new_thread
from bot.features.club.queue import LIFETIME, QUEUE, Entry
from bot.features.club.wishes import BOARDS, DEADLINES, Pace, on_boards, time_allowed, write_wishes
from bot.game import posts
from bot.game.game import Game
from bot.game.loading import ChannelTaken, ServerFull, require_room
from bot.game.posts import Address
from bot.game.settings import GameSettings
from bot.messages.message import Button
from bot.messages.people import Caller, Channel
from bot.messages.refusals import TITLE_LENGTH, Refusal
from bot.messages.spans import Name, Where, Words, clipped, joined, note
from bot.storage.kinds import Status
from bot.times import spoken
from bot.transport import NoThread
from engine import shipped_board
from engine.text import listed

_PREFERRED = (Pace.STEADY, Pace.RELAXED, Pace.FAST)


class Match(NamedTuple):
    entries: Sequence[Entry]
    pace: Pace
    board: str


def best_match(oldest_first: Iterable[Entry]) -> Match | None:
    """The largest table for whoever has waited longest. Only entries with one home can share it."""
    fitting: dict[tuple[Channel, int, Pace, str], list[Entry]] = defaultdict(list)
    for entry in oldest_first:
        wishes = entry.wishes
        for count, pace, board in product(wishes.counts, wishes.paces, wishes.boards):
            fitting[entry.home, count, pace, board].append(entry)
    full = (
        Match(fit[:count], pace, board)
        for (_, count, pace, board), fit in fitting.items()
        if len(fit) >= count
    )
    return min(full, key=_rank, default=None)


def _rank(match: Match) -> tuple[datetime, int, int, int]:
    entries, pace, board = match
    return entries[0].made_at, -len(entries), _PREFERRED.index(pace), BOARDS.index(board)


class _QueueChanged(Exception):
    """One of a match's entries is no longer there."""


class Matching(Duty):
    """Seats those in each server's queue who fit."""

    name = QUEUE

    async def find(self) -> Iterable[int]:
        async with self.table.database.reading() as session:
            return filter(self.places.reaches, await queue.servers(session, self.places.front))

    def set_off_by(self, game: Game) -> int | None:
        """A game that ends makes room."""
        has_ended = game.has_new_status and game.status in (Status.OVER, Status.CANCELLED)
        return game.server if has_ended else None

    async def do(self, server: int) -> None:
        entries = await self._current_entries(server)
        while match := best_match(entries):
            try:
                await self._open_table(match)
            except (_QueueChanged, ChannelTaken):
                self.table.wake(QUEUE, server)
                return
            except (ServerFull, NoThread) as holdup:
                await self._tell_of(holdup, match)
            entries = [entry for entry in entries if entry not in match.entries]

    async def _current_entries(self, server: int) -> list[Entry]:
        now = self.table.clock()
        async with self.table.database.reading() as session:
            entries = await queue.entries(session, server)
        current = []
        for entry in entries:
            if entry.lapses_at <= now:
                lapsed = f": I found you no game in {spoken(LIFETIME)}, so your entry has lapsed."
                again = queue.ShowQueueForm(write_wishes(entry.wishes))
                await self._drop(entry, (entry.mention, lapsed), [Button("Queue again", again)])
            elif entry.caller.is_private:
                why = queue.only_in_public(entry.caller)
                await self._drop(entry, (entry.mention, ": I have taken you off the queue. ", why))
            elif entry.is_away(now):
                await self._pass_over(entry)
            else:
                current.append(entry)
        return current

    async def _pass_over(self, entry: Entry) -> None:
        if not entry.knows_of_passing_over:
            words = entry.mention, ": you stay in the queue. ", queue.passed_over(entry)
            async with self.table.database.writing() as session:
                await queue.note_told(session, [entry], knows_of_passing_over=True)
                await posts.announce(session, entry.address, words, [queue.LEAVE])
            self.table.deliver(entry.address)

    async def _drop(self, entry: Entry, notice: Words, buttons: Sequence[Button] = ()) -> None:
        async with self.table.database.writing() as session:
            if await queue.take(session, entry):
                await posts.announce(session, entry.address, notice, buttons)
        self.table.deliver(entry.address)

    async def _open_table(self, match: Match) -> None:
        """Start a match's game in a new thread, or else in a free channel.

        What needs no word with the front is checked first, as a table may wait for days.
        """
        table, first = self.table, match.entries[0]
        async with table.database.reading() as session:
            await require_room(
                session, first.caller.server, table.settings.games_per_server, table.clock()
            )
        try:
            self.places.require_allowed(first.caller.server, first.home)
            await self._require_sight(match)
            name = f"Everest: {listed([each.caller.name for each in match.entries])}"
            async with new_thread(table, first.caller, clipped(name, TITLE_LENGTH)) as there:
                await self._seat(match, there)
        except NoThread as no_thread:
            if (there_instead := await self._in_a_free_channel(match)) is None:
                raise
            await self._require_sight(match)
            await self._seat(match, there_instead, note(no_thread.words))

    async def _in_a_free_channel(self, match: Match) -> Caller | None:
        """The first entrant, as if in a free channel where an entry was made, the home first."""
        callers = (entry.caller for entry in match.entries)
        async with self.table.database.reading() as session:
            for caller in sorted(callers, key=lambda each: each.channel.id != each.top_channel_id):
                if await queue.is_free(session, caller.channel):
                    return replace(match.entries[0].caller, channel=caller.channel)
        return None

    async def _require_sight(self, match: Match) -> None:
        for entry in match.entries:
            caller = entry.caller
            if not await self.places.is_seen_by(caller.server, entry.home, caller.person):
                why = Name(caller.name, caller.person), " can no longer see ", Where(entry.home)
                await self._drop(entry, (why, ", so I have taken them off its queue."))
                raise _QueueChanged

    async def _seat(self, match: Match, creator: Caller, remark: Words = ()) -> None:
        table, deadline = self.table, int(DEADLINES[match.pace].total_seconds())
        async with table.create(creator, shipped_board(match.board)) as game:
            for entry in match.entries:
                if not await queue.take(game.session, entry):
                    raise _QueueChanged
                game.seats.add(entry.caller.name, person=entry.caller.person)
            game.set_settings(GameSettings(deadline_seconds=deadline))
            players = joined(game.seats.names), on_boards(frozenset([match.board]))
            pace = f". Its pace is {match.pace}: {time_allowed(match.pace)}."
            game.journal.say("The queue has found a game for ", players, pace, remark)
            lobby.begin(game, None, None)
            await table.save(game)

    async def _tell_of(self, holdup: Refusal, match: Match) -> None:
        """Say why a match's game must wait: to each person once, where they asked."""
        unaware: dict[Address, list[Entry]] = defaultdict(list)
        for entry in match.entries:
            if not entry.knows_of_holdup:
                unaware[entry.address].append(entry)
        words = (
            (": I have found you a game, but cannot open it yet. ", holdup.words),
            " You stay in the queue, and I will open it as soon as I can.",
        )
        for address, entries in unaware.items():
            who = joined(entry.mention for entry in entries)
            async with self.table.database.writing() as session:
                await queue.note_told(session, entries, knows_of_holdup=True)
                await posts.announce(session, address, (who, words), [queue.LEAVE])
            self.table.deliver(address)
