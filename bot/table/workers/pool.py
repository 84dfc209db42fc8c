"""Sharing threads and processes fairly between servers."""

import asyncio
import multiprocessing
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor, ThreadPoolExecutor
from typing import TypeVar, TypeVarTuple
from weakref import WeakValueDictionary

from bot.worker import load, serve_only_the_parent

T = TypeVar("T")
Ts = TypeVarTuple("Ts")


def thread() -> Executor:
    return ThreadPoolExecutor(1)


def process(niceness: int = 5) -> Executor:
    spawning = multiprocessing.get_context("spawn")
    return ProcessPoolExecutor(1, spawning, serve_only_the_parent, (niceness,))


def background_process() -> Executor:
    """It gives way to the other workers too."""
    return process(niceness=15)


class Pool:
    """Servers take turns. Each has one job done at a time, and its next goes to the back.

    So with two workers, nothing that one server asks for can keep another waiting.
    """

    def __init__(self, count: int, new_worker: Callable[[], Executor] = thread) -> None:
        self._new_worker = new_worker
        self._idle = [new_worker() for _ in range(count)]
        self._workers = set(self._idle)
        self._vacancies = asyncio.Semaphore(count)
        self._turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    def prepare(self, module: str) -> None:
        """Start every worker now, rather than at its first job."""
        for worker in self._idle:
            worker.submit(load, module)

    async def run(self, server: int, function: Callable[[*Ts], T], *args: *Ts) -> T:
        """If its worker dies, the job is given once more to a new one."""
        loop, turn = asyncio.get_running_loop(), self._turns.setdefault(server, asyncio.Lock())
        async with turn, self._vacancies:
            worker = self._idle.pop()
            try:
                return await loop.run_in_executor(worker, function, *args)
            except BrokenExecutor:
                worker = self._replace(worker)
                return await loop.run_in_executor(worker, function, *args)
            finally:
                self._idle.append(worker)

    def close(self) -> None:
        for worker in self._workers:
            worker.shutdown(cancel_futures=True)

    def _replace(self, broken: Executor) -> Executor:
        self._workers.remove(broken)
        self._workers.add(worker := self._new_worker())
        return worker
