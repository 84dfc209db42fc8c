"""Letting commands go before background work, as both need the one event loop."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_LONGEST_WAIT_SECONDS = 0.1


class CommandsFirst:
    def __init__(self) -> None:
        self._commands = 0
        self._is_clear = asyncio.Event()
        self._is_clear.set()

    @contextmanager
    def command(self) -> Iterator[None]:
        self._commands += 1
        self._is_clear.clear()
        try:
            yield
        finally:
            self._commands -= 1
            if not self._commands:
                self._is_clear.set()

    async def wait_for_commands(self) -> None:
        """Wait for the commands in hand, but never for long."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_LONGEST_WAIT_SECONDS):
                await self._is_clear.wait()
