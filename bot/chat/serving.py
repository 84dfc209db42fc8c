"""Running the bot until it is told to stop."""

import asyncio
import logging
import signal
from contextlib import closing, suppress

import aiohttp
import discord

from bot.chat.client import EverestBot
from bot.settings import Settings, SettingsError
from bot.storage.database import Database
from bot.table.table import Table
from bot.table.thinker import ProcessThinker

log = logging.getLogger(__name__)


async def serve(settings: Settings) -> None:
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    with closing(ProcessThinker()) as thinker:
        async with (
            Database(settings.database) as database,
            EverestBot(Table(database, settings, thinker=thinker)) as bot,
        ):
            await _run_until_stopped(bot, settings.token.get_secret_value())


async def _run_until_stopped(bot: EverestBot, token: str) -> None:
    stop = asyncio.Event()
    with suppress(NotImplementedError):  # Windows has no signal handlers in its event loop.
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    connection = asyncio.create_task(_connect(bot, token))
    connection.add_done_callback(lambda _: stop.set())
    try:
        await stop.wait()
    finally:
        await bot.wind_down()
        connection.cancel()
    with suppress(asyncio.CancelledError):
        await connection


async def _connect(bot: EverestBot, token: str) -> None:
    try:
        await bot.start(token)
    except discord.LoginFailure as error:
        raise SettingsError(
            "Discord refused the token. Reset it on your application's Bot page, "
            "and set DISCORD_TOKEN to the new one."
        ) from error
    except (aiohttp.ClientError, discord.DiscordException) as error:
        raise ConnectionError(f"Discord cannot be reached: {error}") from error
