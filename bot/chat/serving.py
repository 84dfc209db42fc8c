"""Running the bot until it is told to stop."""

import asyncio
import signal
from contextlib import suppress

import aiohttp
import discord

from bot.chat.client import EverestBot
from bot.settings import Settings, SettingsError
from bot.storage.database import Database
from bot.table.table import Table


async def serve(settings: Settings) -> None:
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    async with (
        Database(settings.database) as database,
        EverestBot(Table(database, settings)) as bot,
    ):
        running = asyncio.create_task(bot.start(settings.token.get_secret_value()))
        with suppress(NotImplementedError):  # Windows has no signal handlers in its event loop.
            for stop in (signal.SIGTERM, signal.SIGINT):
                asyncio.get_running_loop().add_signal_handler(stop, running.cancel)
        try:
            with suppress(asyncio.CancelledError):
                await running
        except discord.LoginFailure as error:
            raise SettingsError(
                "Discord refused the token. Reset it on your application's Bot page, "
                "and set DISCORD_TOKEN to the new one."
            ) from error
        except (aiohttp.ClientError, discord.HTTPException) as error:
            raise ConnectionError(f"Discord cannot be reached: {error}") from error
        finally:
            await bot.staff.stop()
