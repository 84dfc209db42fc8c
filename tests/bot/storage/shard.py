"""One of several bot processes, with its posts printed instead of sent.

It opens the database on a line from standard input, so that several can do so at once, and then
does what each further line says. Each answer is a line of JSON.
"""

import asyncio
import json
import sys
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from bot.cli.local import LocalCourier
from bot.settings import load_settings
from bot.storage.database import Database
from bot.table.background.staff import Staff
from bot.table.messages import Caller, Refusal, Stamp
from bot.table.requests.play import play
from bot.table.table import Table
from engine import notate
from engine.computer import cautious_move


class Recorder(LocalCourier):
    def __init__(self):
        self.sent = []

    async def send(self, channel_id, message, nonce):
        self.sent.append({"channel": channel_id, "text": message.text, "nonce": nonce})


async def deliver(table, hours_later):
    courier = Recorder()
    table.clock = lambda: datetime.now(UTC) + timedelta(hours=hours_later)
    staff = Staff(table, courier)
    await staff.resume()
    await staff.ring_alarms()
    await staff.finish()
    await staff.stop()
    return courier.sent


async def attempt(table, game_id, revision):
    """Try a few times at once to make the move that follows a revision. Returns how many did."""
    async with table.look(game_id) as game:
        row, seat = game.row, game.seats[game.state.seat]
    stamp = Stamp(game_id, revision)
    caller = Caller(row.guild_id, row.channel_id, seat.user_id, seat.name, False, stamp, True)

    async def once():
        with suppress(Refusal):
            return bool(await play(table, caller, notate(cautious_move(game.state))))
        return False

    return sum(await asyncio.gather(once(), once(), once()))


async def main():
    settings = load_settings()
    print(json.dumps("ready"), flush=True)
    sys.stdin.readline()
    async with Database(settings.database) as database:
        table = Table(database, settings)
        print(json.dumps("open"), flush=True)
        for line in sys.stdin:
            work, *arguments = json.loads(line)
            answer = await {"deliver": deliver, "attempt": attempt}[work](table, *arguments)
            print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    asyncio.run(main())
