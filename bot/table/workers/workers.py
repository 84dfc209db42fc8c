"""Where computers think, menus are searched for and pictures are drawn."""

from collections.abc import Callable, Sequence
from datetime import date
from functools import partial
from typing import TypeVar, TypeVarTuple

from bot.record.format import Record
from bot.record.verifying import replay
from bot.table.messages.message import Attachment
from bot.table.views.scenes import Scene
from bot.table.workers.pool import Pool, background_process, process, thread
from engine import Phase, State
from engine.computer import Advice, Level, Review, Reviewer, choose
from render import (
    Picture,
    SeatLabel,
    animate,
    draw_altitudes,
    draw_board,
    draw_chances,
    draw_close_up,
    draw_ranking,
    draw_rating,
    draw_table,
)

T = TypeVar("T")
Ts = TypeVarTuple("Ts")

_MOST_REPLAY_BYTES = 8_000_000
_MOST_HEXES_DRAWN_QUICKLY = 400


class Workers:
    """Threads are enough where nobody else is waiting. In processes, they delay no command."""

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
        """It has a worker to itself, which other reviews share a piece at a time."""
        reviewer = Reviewer(*await self._reviewing.run(server, replay, record))
        for piece in reviewer.pieces():
            reviewer.note(await self._reviewing.run(server, piece))
            advance(reviewer.progress)
        return reviewer.review

    async def draw(self, server: int, scene: Scene) -> Attachment:
        state = scene.state
        # A close-up has the same few hexes on any board.
        is_large = scene.focus is None and len(state.board.terrain) > _MOST_HEXES_DRAWN_QUICKLY
        pool = self._slow_drawing if is_large else self._quick_drawing
        picture = await pool.run(server, _drawing(scene))
        is_detail = scene.is_table or scene.focus is not None
        return Attachment(f"turn-{state.turn:02}-{scene.occasion}.png", *picture, is_detail)

    async def chart_altitudes(
        self, server: int, phase_ends: list[State], seats: Sequence[SeatLabel]
    ) -> Attachment:
        states = [state for state in phase_ends if state.phase in (Phase.CLIMBERS, Phase.CLOSE)]
        picture = await self._quick_drawing.run(server, draw_altitudes, states, seats)
        return Attachment("altitudes.png", *picture)

    async def chart_chances(
        self, server: int, review: Review, seats: Sequence[SeatLabel], about: int | None
    ) -> Attachment:
        picture = await self._quick_drawing.run(server, draw_chances, review, seats, about)
        return Attachment("chances.png", *picture, is_detail=True)

    async def chart_rating(
        self, server: int, name: str, history: Sequence[tuple[date, int]]
    ) -> Attachment:
        picture = await self._quick_drawing.run(server, draw_rating, name, history)
        return Attachment("rating.png", *picture, is_detail=True)

    async def draw_ranking(
        self, server: int, title: str, headings: Sequence[str], rows: Sequence[Sequence[str]]
    ) -> Attachment:
        picture = await self._quick_drawing.run(server, draw_ranking, title, headings, rows)
        return Attachment("ranking.png", *picture, is_detail=True)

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
    """It names only `render`, so that a worker process need not import the bot."""
    state, seats, caption, since = scene.state, scene.seats, scene.caption, scene.since
    if scene.is_table:
        return partial(draw_table, state, seats, caption=caption)
    if scene.focus is None:
        return partial(draw_board, state, seats, caption=caption, since=since, side=scene.side)
    drawing = partial(draw_close_up, state, seats, caption=caption, since=since)
    return partial(drawing, focus=scene.focus, is_trial=scene.occasion == "try")
