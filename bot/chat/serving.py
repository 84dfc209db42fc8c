"""Running the bot until it is told to stop."""

import asyncio
import gc
import logging
import signal
import sys
from contextlib import closing, suppress

import discord
from discord.gateway import ReconnectWebSocket

from bot.chat.client import EverestBot
from bot.chat.transport import CONNECTION_FAULTS
from bot.settings import Settings, SettingsError
from bot.storage.database import Database
from bot.table.table import Table
from bot.table.workers.workers import Workers

_AUTHENTICATION_FAILED = 4004
_WRONG_TOKEN = (
    "Discord refused the token. Reset it on your application's Bot page, "
    "and set DISCORD_TOKEN to the new one."
)


class _Masking(logging.Formatter):
    """Some of aiohttp's errors quote a request's headers, and any library may log one."""

    def __init__(self, formatter: logging.Formatter | None, secret: str) -> None:
        self._formatter = formatter or logging.Formatter()
        self._secret = secret

    def format(self, record: logging.LogRecord) -> str:
        return self._formatter.format(record).replace(self._secret, "[token]")


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """Stopping cancels background work, which the connection pool may report as its own fault."""
    error = record.exc_info[1] if record.exc_info else None
    is_cancellation = isinstance(error, asyncio.CancelledError)
    return not (is_cancellation and record.name.startswith("sqlalchemy.pool"))


async def serve(settings: Settings) -> None:
    token = settings.token.get_secret_value()
    if not (token.isascii() and token.isprintable()):
        raise SettingsError("The token has a stray character or line break in it. Copy it again.")
    for handler in logging.getLogger().handlers:
        handler.setFormatter(_Masking(handler.formatter, token))
        handler.addFilter(_is_worth_logging)
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    with closing(Workers(in_processes=True)) as workers:
        async with (
            Database(settings.database) as database,
            EverestBot(Table(database, settings, workers=workers)) as bot,
        ):
            _favour_quick_answers()
            await _run_until_stopped(bot, token)


def _favour_quick_answers() -> None:
    # A full collection would walk every object of every library, and stall for 100 ms.
    gc.freeze()
    # A move waits for the interpreter after each query, while a search for a menu may hold it.
    sys.setswitchinterval(0.001)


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
        raise SettingsError(_WRONG_TOKEN) from error
    except (*CONNECTION_FAULTS, discord.DiscordException, ReconnectWebSocket) as error:
        if isinstance(error, discord.ConnectionClosed) and error.code == _AUTHENTICATION_FAILED:
            raise SettingsError(_WRONG_TOKEN) from error
        raise ConnectionError(f"Discord cannot be reached: {error}") from error
