"""`kill -9` at random moments in play. For a long run, and its figures:

KILLS=200 uv run pytest -n0 -s tests/process/test_kills.py
"""

import asyncio
import os
import random
import time
from collections import Counter
from dataclasses import dataclass, replace
from statistics import median

from tests.process import ledger
from tests.process.launcher import Bot
from tests.process.stand_in import Fault, StandIn, until
from tests.process.stand_in.world import Call, User

KILLS = int(os.environ.get("KILLS", 2))
LONGEST_LIFE_SECONDS = 1.5
FAILURES = ("lost moves", "doubled moves", "lost posts", "doubled posts", "channels out of order")


@dataclass
class Attempt:
    user: User
    at: float
    call: Call

    @property
    def is_confirmed(self):
        return any(message.text.startswith("✓") for message in self.call.messages)


class Regulars:
    """Two people who play game after game, knowing only what Discord shows them."""

    def __init__(self, discord, *, with_computer=False):
        self.discord = discord
        self.with_computer = with_computer
        self.attempts = {}
        self.channels = []
        self._move_on()

    async def play(self):
        while True:
            if not self.has_begun:
                await self._begin()
            elif self._is_over():
                self._move_on()
            elif not self._is_far_ahead():
                await self._move()
            await asyncio.sleep(random.uniform(0, 0.3))

    def _move_on(self):
        self.channel = self.discord.channel()
        self.people = [self.discord.user(name) for name in ("Ann", "Bo")]
        self.has_begun = False
        self.channels.append(self.channel)
        self.attempts[self.channel.id] = []

    async def _say(self, user, command, **options):
        call = await self.discord.slash(self.channel, user, command, **options)
        return (await call.answer()).text

    async def _begin(self):
        """After a kill it starts over, and whatever had been done is refused."""
        ann, bo = self.people
        await self._say(ann, "game new")
        await self._say(bo, "game join")
        if self.with_computer:
            await self._say(ann, "game add-computer", level="easy")
        await self._say(ann, "game start")
        self.has_begun = True

    async def _move(self):
        for user in self.people:
            asking = await self.discord.autocomplete(self.channel, user, "move", "notation")
            if choices := await asking.suggestions():
                move = random.choice(choices[:4])["value"]
                answer = await self._attempt(self.discord.slash, user, "move", notation=move)
                if "⚠️" in answer.text:
                    question = replace(answer)  # The press edits it, and it confirmed no move.
                    await self._attempt(self.discord.press, user, question, "Do it anyway")
                return

    async def _attempt(self, interact, user, *what, **options):
        at = time.time()
        call = await interact(self.channel, user, *what, **options)
        self.attempts[self.channel.id].append(Attempt(user, at, call))
        return await call.answer()

    def _is_over(self):
        return any("The dice secret was" in post.text for post in self.channel.posts[-4:])

    def _is_far_ahead(self):
        """People type on without waiting for their prompt, but not for ever."""
        prompted = max((post.at for post in self.channel.posts if post.is_prompt), default=0)
        moves = (each for each in self.attempts[self.channel.id] if each.is_confirmed)
        return sum(move.call.sent_at > prompted for move in moves) >= 2


async def catch_up(bot):
    """The seconds from its launch until it has sent all that it owed."""
    owed = ledger.unsent(bot.database)
    await until(lambda: owed.isdisjoint(ledger.unsent(bot.database)))
    return time.monotonic() - bot.started_at


async def test_killing_the_bot_loses_nothing_and_repeats_nothing(tmp_path):
    file, waits = tmp_path / "everest.db", []
    await ledger.create_with_ledger(file)
    async with StandIn() as discord, Bot(discord, file, games_per_server=10**6) as bot:
        # Discord's reply takes a while to travel, and a kill just then is the hardest to survive.
        discord.inject(Fault("POST /channels/.*", delay=0.05, after_acting=True, times=10**9))
        tables = [Regulars(discord), Regulars(discord), Regulars(discord, with_computer=True)]
        for life in range(KILLS):
            async with asyncio.TaskGroup() as group:
                playing = [group.create_task(table.play()) for table in tables]
                await until(lambda: any(tables[0].attempts.values()))
                if life % 2:  # Every other kill may come while it is catching up.
                    waits.append(await catch_up(bot))
                await asyncio.sleep(random.uniform(0, LONGEST_LIFE_SECONDS))
                await bot.kill()
                for task in playing:
                    task.cancel()
            await bot.start()
        waits.append(await catch_up(bot))
        await until(lambda: ledger.is_idle(file))

    tally, channels = Counter(), [channel for table in tables for channel in table.channels]
    for table in tables:
        for channel in table.channels:
            tally.update(ledger.audit_moves(file, channel, table.attempts[channel.id]))
            tally.update(ledger.audit_posts(file, channel))
    tally["posts sent again, and deduplicated"] = sum(c.attempts - len(c.posts) for c in channels)
    print(f"\n{KILLS} kills in {len(channels)} games")
    print(*(f"{figure}: {count}" for figure, count in tally.items()), sep="\n")
    print(f"{len(waits)} catch-ups: median {median(waits):.1f} s, slowest {max(waits):.1f} s")

    assert {failure: tally[failure] for failure in FAILURES} == dict.fromkeys(FAILURES, 0)
    assert ledger.sql(file, "PRAGMA integrity_check") == [("ok",)]
    assert "ERROR" not in bot.log, bot.log
    assert discord.syncs == 1
