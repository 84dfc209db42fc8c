"""The running bot's log, which holds no secret."""

import asyncio
import logging
from collections.abc import Mapping

from bot.settings import Settings


def start_logging(settings: Settings) -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s", level="WARNING")
    logging.getLogger("bot").setLevel(settings.log_level.upper())
    secrets = {
        settings.token.get_secret_value(): "[token]",
        settings.mail_password.get_secret_value(): "[password]",
    }
    for handler in logging.getLogger().handlers:
        handler.setFormatter(_Masking(handler.formatter, secrets))
        handler.addFilter(_is_worth_logging)


class _Masking(logging.Formatter):
    """Some of aiohttp's errors quote a request's headers, and any library may log one."""

    def __init__(self, formatter: logging.Formatter | None, masks: Mapping[str, str]) -> None:
        self._formatter = formatter or logging.Formatter()
        self._masks = {secret: mask for secret, mask in masks.items() if secret}

    def format(self, record: logging.LogRecord) -> str:
        text = self._formatter.format(record)
        for secret, mask in self._masks.items():
            text = text.replace(secret, mask)
        return text


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """Stopping cancels background work, which the connection pool may report as its own fault."""
    error = record.exc_info[1] if record.exc_info else None
    is_cancellation = isinstance(error, asyncio.CancelledError)
    return not (is_cancellation and record.name.startswith("sqlalchemy.pool"))
