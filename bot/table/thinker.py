"""Where computer players think."""

import asyncio
import multiprocessing
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar, TypeVarTuple

from bot.worker import serve_only_the_parent
from engine import State
from engine.computer import Advice, Level, choose

T = TypeVar("T")
Ts = TypeVarTuple("Ts")


class Thinker:
    """On a thread, which is enough where nobody else is waiting."""

    async def advise(self, guild_id: int, state: State, level: Level, seed: int) -> Advice:
        return await asyncio.to_thread(choose, state, level, seed)

    async def search(self, guild_id: int, function: Callable[[*Ts], T], *args: *Ts) -> T:
        """Run work that grows with the board or the position, and has a budget of its own."""
        return await asyncio.to_thread(function, *args)


class ProcessThinker(Thinker):
    """In a worker process, started when first needed, so that thinking delays nobody's command."""

    def __init__(self) -> None:
        self._worker = _new_worker()

    async def advise(self, guild_id: int, state: State, level: Level, seed: int) -> Advice:
        loop, worker = asyncio.get_running_loop(), self._worker
        try:
            return await loop.run_in_executor(worker, choose, state, level, seed)
        except BrokenProcessPool:
            if self._worker is worker:
                self._worker = _new_worker()
            return await loop.run_in_executor(self._worker, choose, state, level, seed)

    def close(self) -> None:
        self._worker.shutdown(cancel_futures=True)


def _new_worker() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), serve_only_the_parent)
