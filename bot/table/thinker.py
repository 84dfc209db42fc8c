"""Where computer players think, and where menus are searched for."""

from collections.abc import Callable
from concurrent.futures import Executor
from typing import TypeVar, TypeVarTuple

from bot.table.workers import Workers, process, thread
from engine import State
from engine.computer import Advice, Level, choose

T = TypeVar("T")
Ts = TypeVarTuple("Ts")


class Thinker:
    """On threads, which is enough where nobody else is waiting."""

    def __init__(self, new_adviser: Callable[[], Executor] = thread) -> None:
        self._advisers = Workers(2, new_adviser)
        self._searchers = Workers(2)

    async def advise(self, guild_id: int, state: State, level: Level, seed: int) -> Advice:
        return await self._advisers.run(guild_id, choose, state, level, seed)

    async def search(self, guild_id: int, function: Callable[[*Ts], T], *args: *Ts) -> T:
        """Run work that grows with the board or the position, and has a budget of its own."""
        return await self._searchers.run(guild_id, function, *args)

    def close(self) -> None:
        self._advisers.close()
        self._searchers.close()


class ProcessThinker(Thinker):
    """Advises in worker processes, so that thinking delays nobody's command."""

    def __init__(self) -> None:
        super().__init__(process)
        self._has_started = False

    async def advise(self, guild_id: int, state: State, level: Level, seed: int) -> Advice:
        # Both start together, as the second is first needed just when the machine is busy.
        if not self._has_started:
            self._has_started = True
            self._advisers.prepare(choose.__module__)
        return await super().advise(guild_id, state, level, seed)
