"""Keeping the bot on Discord until it is told to stop."""

import asyncio
import logging
from contextlib import suppress

import discord
from discord.gateway import ReconnectWebSocket

from bot.chat.client import EverestBot
from bot.chat.transport import CONNECTION_FAULTS
from bot.settings import Settings, SettingsError
from bot.storage.errors import StorageError
from bot.table.table import Table

log = logging.getLogger(__name__)

_SECONDS_BETWEEN_LOGINS = 15
_AUTHENTICATION_FAILED = 4004
_WRONG_TOKEN = (
    "Discord refused the token. Reset it on your application's Bot page, "
    "and set DISCORD_TOKEN to the new one."
)


def require_usable_token(settings: Settings) -> None:
    token = settings.token.get_secret_value()
    if not (token.isascii() and token.isprintable()):
        raise SettingsError("The token has a stray character or line break in it. Copy it again.")


async def serve(table: Table, stop: asyncio.Event) -> None:
    """If Discord cannot be reached, that ends the process, unless there is mail to serve."""
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    is_reported = False

    async def connect(bot: EverestBot) -> None:
        nonlocal is_reported
        try:
            await _connect(bot, table.settings.token.get_secret_value())
            stop.set()
        except ConnectionError as error:
            if not table.settings.mail_address:
                raise
            if bot.is_ready() or not is_reported:
                log.warning("%s. Mail goes on, and I will keep trying.", error)
            is_reported = True
            await _play_on_without_discord(bot)

    while not stop.is_set():
        async with EverestBot(table) as bot:
            await _run_until_stopped(bot, asyncio.create_task(connect(bot)), stop)


async def _run_until_stopped(
    bot: EverestBot, connection: asyncio.Task[None], stop: asyncio.Event
) -> None:
    stopping = asyncio.create_task(stop.wait())
    try:
        await asyncio.wait([connection, stopping], return_when=asyncio.FIRST_COMPLETED)
    finally:
        stopping.cancel()
        await bot.wind_down()
        connection.cancel()
    with suppress(asyncio.CancelledError):
        await connection


async def _play_on_without_discord(bot: EverestBot) -> None:
    """Somebody who plays by mail may be waiting for a computer in one of its games."""
    if bot.is_closed():
        return
    with suppress(StorageError):
        await bot.jobs.resume()
    await asyncio.sleep(_SECONDS_BETWEEN_LOGINS)


async def _connect(bot: EverestBot, token: str) -> None:
    try:
        await bot.start(token)
    except discord.LoginFailure as error:
        raise SettingsError(_WRONG_TOKEN) from error
    except (*CONNECTION_FAULTS, discord.DiscordException, ReconnectWebSocket) as error:
        if isinstance(error, discord.ConnectionClosed) and error.code == _AUTHENTICATION_FAILED:
            raise SettingsError(_WRONG_TOKEN) from error
        raise ConnectionError(f"Discord cannot be reached: {error}") from error
