"""Slow work, kept off the event loop and shared fairly between servers."""

import asyncio
import logging
import multiprocessing
from collections.abc import Callable, Coroutine, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from time import monotonic
from typing import Any, NamedTuple, TypeAlias, TypeVar, TypeVarTuple
from weakref import WeakValueDictionary

from bot.exports import Record, replay_as_played
from bot.messages.message import Attachment
from bot.messages.refusals import Refusal
from bot.wording.scenes import Scene
from bot.worker import load, serve_only_the_parent
from engine import Board, Phase, State
from engine.computer import Advice, Level, choose
from engine.computer.review import Review
from engine.computer.review.reviewer import Reviewer
from render import (
    Picture,
    SeatLabel,
    animate,
    draw_altitudes,
    draw_board,
    draw_close_up,
    draw_empty_board,
    draw_table,
    lightened,
)

log = logging.getLogger(__name__)

T = TypeVar("T")
Ts = TypeVarTuple("Ts")

_MOST_REPLAY_BYTES = 8_000_000
_MOST_HEXES_DRAWN_QUICKLY = 400

_LONGEST_WAIT_SECONDS = 0.1
_SECONDS_TO_ANSWER = 0.05

_MOST_REVIEWS = 8
_MOST_REVIEWS_FOR_A_SERVER = 2

Work: TypeAlias = Callable[[Callable[[float], None]], Coroutine[Any, Any, None]]
"""The making of a review. It reports the share that it has done to the function it is given."""


def thread() -> Executor:
    return ThreadPoolExecutor(1)


def process(niceness: int = 5) -> Executor:
    spawning = multiprocessing.get_context("spawn")
    return ProcessPoolExecutor(1, spawning, serve_only_the_parent, (niceness,))


def background_process() -> Executor:
    """A process that gives way to the other workers as well as to the bot."""
    return process(niceness=15)


class Pool:
    """Threads or processes at which servers take turns.

    Each server has one job done at a time, and its next goes to the back. So with two workers,
    nothing that one server asks for can keep another waiting.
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
        """Call a function in a worker. If that dies, the job is given once more to a new one."""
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


class Workers:
    """A pool for each kind of slow work.

    Threads are enough where nobody else is waiting. In processes, the work delays no command.
    """

    def __init__(self, *, in_processes: bool = False) -> None:
        self._searching = Pool(2, thread)
        self._choosing = Pool(2, process if in_processes else thread)
        self._quick_drawing = Pool(1, process if in_processes else thread)
        self._slow_drawing = Pool(2, background_process if in_processes else thread)
        self._reviewing = Pool(1, background_process if in_processes else thread)
        self._must_warm_up = in_processes

    async def search(self, server: int, function: Callable[[*Ts], T], *args: *Ts) -> T:
        """Run work that grows with the board or the position, and has a budget of its own."""
        return await self._searching.run(server, function, *args)

    async def advise(self, server: int, state: State, level: Level, seed: int) -> Advice:
        # Both start together, as the second is first needed just when the machine is busy.
        if self._must_warm_up:
            self._must_warm_up = False
            self._choosing.prepare(choose.__module__)
        return await self._choosing.run(server, choose, state, level, seed)

    async def review(self, server: int, record: Record, advance: Callable[[float], None]) -> Review:
        """Review a game a piece at a time, so that several reviews can share their one worker."""
        reviewer = Reviewer(*await self._reviewing.run(server, replay_as_played, record))
        for piece in reviewer.pieces():
            reviewer.note(await self._reviewing.run(server, piece))
            advance(reviewer.progress)
        return reviewer.review

    async def in_the_background(self, server: int, function: Callable[[*Ts], T], *args: *Ts) -> T:
        """Run a short piece of a long job, which takes turns with the pieces of reviews."""
        return await self._reviewing.run(server, function, *args)

    async def draw_empty(self, server: int, board: Board) -> Picture:
        return await self._slow_drawing.run(server, draw_empty_board, board)

    async def draw(self, server: int, scene: Scene) -> Attachment:
        state = scene.state
        # A close-up has the same few hexes on any board.
        is_large = scene.focus is None and len(state.board.terrain) > _MOST_HEXES_DRAWN_QUICKLY
        pool = self._slow_drawing if is_large else self._quick_drawing
        drawing = _drawing(scene)
        picture = await pool.run(server, partial(lightened, drawing) if scene.is_light else drawing)
        is_detail = scene.is_table or scene.focus is not None
        return Attachment(f"turn-{state.turn:02}-{scene.occasion}.png", *picture, is_detail)

    async def chart_altitudes(
        self, server: int, phase_ends: list[State], seats: Sequence[SeatLabel]
    ) -> Attachment:
        states = [state for state in phase_ends if state.phase in (Phase.CLIMBERS, Phase.CLOSE)]
        picture = await self._quick_drawing.run(server, draw_altitudes, states, seats)
        return Attachment("altitudes.png", *picture)

    async def chart(
        self, server: int, name: str, draw: Callable[[*Ts], Picture], *args: *Ts
    ) -> Attachment:
        """Draw a small chart or table with one of `render`'s functions."""
        picture = await self._quick_drawing.run(server, draw, *args)
        return Attachment(f"{name}.png", *picture, is_detail=True)

    async def animate(self, server: int, scenes: Sequence[Scene]) -> Attachment:
        frames = [(scene.state, scene.caption) for scene in scenes]
        animation = partial(animate, frames, scenes[0].seats, _MOST_REPLAY_BYTES)
        alt = f"The board after each build and move phase, up to turn {scenes[-1].state.turn}."
        return Attachment("replay.gif", await self._slow_drawing.run(server, animation), alt)

    def close(self) -> None:
        drawing = self._quick_drawing, self._slow_drawing
        for pool in (self._searching, self._choosing, self._reviewing, *drawing):
            pool.close()


def _drawing(scene: Scene) -> Callable[[], Picture]:
    """The call that draws a scene. It names only `render`, so a worker need not import the bot."""
    state, seats, caption, since = scene.state, scene.seats, scene.caption, scene.since
    if scene.is_table:
        return partial(draw_table, state, seats, caption=caption)
    if scene.focus is None:
        return partial(draw_board, state, seats, caption=caption, since=since, side=scene.side)
    drawing = partial(draw_close_up, state, seats, caption=caption, since=since)
    return partial(drawing, focus=scene.focus, is_trial=scene.occasion == "try")


class CommandsFirst:
    """Lets background work hold back while people's commands are being answered."""

    def __init__(self) -> None:
        self._commands = 0
        self._is_clear = asyncio.Event()
        self._is_clear.set()
        self._answered_by = 0.0

    def note_arrival(self) -> None:
        """Allow for a command's acknowledgement and answer, which lie outside its transaction."""
        self._answered_by = monotonic() + _SECONDS_TO_ANSWER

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

    async def wait_for_a_lull(self, until: float) -> None:
        """Wait until no command is in hand or has just arrived, or else for a `monotonic` time."""
        with suppress(TimeoutError):
            async with asyncio.timeout(until - monotonic()):
                while self._commands or monotonic() < self._answered_by:
                    await asyncio.sleep(self._answered_by - monotonic())
                    await self._is_clear.wait()


class GameEnding(NamedTuple):
    """What a review is of. A game may end again after an undo."""

    server: int
    game: int
    ending: int


class ReviewJob:
    def __init__(self, work: Work) -> None:
        self.progress = 0.0
        self.task = asyncio.create_task(work(self._advance))

    async def is_done_within(self, seconds: float) -> bool:
        """Wait for the review, and say whether it is ready. Raises whatever stopped it."""
        await asyncio.wait([self.task], timeout=seconds)
        if self.task.cancelled():
            raise Refusal("I am restarting, so the review must wait. Ask again in a minute.")
        if self.task.done():
            self.task.result()
        return self.task.done()

    def _advance(self, progress: float) -> None:
        self.progress = progress


class RunningReviews:
    """The reviews being made, so that two people who ask for one share it."""

    def __init__(self) -> None:
        self._making: dict[GameEnding, ReviewJob] = {}

    def of(self, subject: GameEnding) -> ReviewJob | None:
        return self._making.get(subject)

    def start(self, subject: GameEnding, work: Work) -> ReviewJob:
        """Start a review, or refuse if there are too many: each slows all the others."""
        from_its_server = sum(each.server == subject.server for each in self._making)
        if len(self._making) >= _MOST_REVIEWS or from_its_server >= _MOST_REVIEWS_FOR_A_SERVER:
            raise Refusal("I am busy reviewing other games. Ask again in a minute.")
        making = self._making[subject] = ReviewJob(work)
        making.task.add_done_callback(partial(self._finish, subject))
        return making

    def _finish(self, subject: GameEnding, task: asyncio.Task[None]) -> None:
        """Forget a review, and log any failure, as whoever asked may have stopped waiting."""
        del self._making[subject]
        if not task.cancelled() and (failure := task.exception()):
            log.warning("Game %d could not be reviewed: %r", subject.game, failure)

    async def abandon(self) -> None:
        tasks = [making.task for making in self._making.values()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
