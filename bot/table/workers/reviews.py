"""The reviews that are being made. Everyone who asks for the same one waits for the same work."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any, NamedTuple, TypeAlias

from bot.table.messages.refusals import Refusal

log = logging.getLogger(__name__)

MOST_AT_ONCE = 8
MOST_FOR_A_SERVER = 2

Work: TypeAlias = Callable[[Callable[[float], None]], Coroutine[Any, Any, None]]
"""It is given something to call with the share that it has done."""


class Subject(NamedTuple):
    server: int
    game: int
    ending: int


class Making:
    def __init__(self, work: Work) -> None:
        self.progress = 0.0
        self.task = asyncio.create_task(work(self._advance))

    async def is_done_within(self, seconds: float) -> bool:
        """Raises whatever stopped it."""
        await asyncio.wait([self.task], timeout=seconds)
        if self.task.cancelled():
            raise Refusal("I am restarting, so the review must wait. Ask again in a minute.")
        if self.task.done():
            self.task.result()
        return self.task.done()

    def _advance(self, progress: float) -> None:
        self.progress = progress


class ReviewsInHand:
    def __init__(self) -> None:
        self._making: dict[Subject, Making] = {}

    def of(self, subject: Subject) -> Making | None:
        return self._making.get(subject)

    def start(self, subject: Subject, work: Work) -> Making:
        """They share one worker, so each that is added slows all the others."""
        from_its_server = sum(each.server == subject.server for each in self._making)
        if len(self._making) >= MOST_AT_ONCE or from_its_server >= MOST_FOR_A_SERVER:
            raise Refusal("I am busy reviewing other games. Ask again in a minute.")
        making = self._making[subject] = Making(work)
        making.task.add_done_callback(partial(self._finish, subject))
        return making

    def _finish(self, subject: Subject, task: asyncio.Task[None]) -> None:
        """Whoever asked may have stopped waiting, so a failure is logged here."""
        del self._making[subject]
        if not task.cancelled() and (failure := task.exception()):
            log.warning("Game %d could not be reviewed: %r", subject.game, failure)

    async def abandon(self) -> None:
        tasks = [making.task for making in self._making.values()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
