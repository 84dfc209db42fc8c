import pytest_asyncio

from tests.process.launcher import Bot
from tests.process.stand_in import StandIn


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def shared_bot(tmp_path_factory):
    """Starting takes seconds, so a module's tests share one bot, each in channels of its own."""
    file = tmp_path_factory.mktemp("bot") / "everest.db"
    async with StandIn() as discord, Bot(discord, file, log_level="debug") as bot:
        yield bot


@pytest_asyncio.fixture(loop_scope="module")
async def bot(shared_bot):
    if not shared_bot.is_running:
        await shared_bot.start()
    yield shared_bot
    shared_bot.discord.faults.clear()
