"""Enough of Discord, on 127.0.0.1, for the real `everest run` to connect to.

async with StandIn() as discord, Bot(discord, folder / "everest.db"):
    ann, channel = discord.user("Ann"), discord.channel()
    call = await discord.slash(channel, ann, "game new")
    answer = await call.answer()
    await until(lambda: channel.prompt)

Every time is from `time.monotonic`.
"""

from tests.process.stand_in.faults import Fault
from tests.process.stand_in.server import TOKEN, StandIn
from tests.process.stand_in.world import PATIENCE, until

__all__ = ["PATIENCE", "TOKEN", "Fault", "StandIn", "until"]
