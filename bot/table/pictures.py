"""Choosing what a picture shows, and drawing it away from the event loop."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from bot.table.game import Game
from bot.table.messages import Attachment
from bot.table.story import Shot
from engine import Phase, Side, State
from render import SeatColour, SeatLabel, draw_board

_CAPTIONS = {
    "start": "the start",
    Phase.SHARES: "after shares",
    Phase.AUCTION: "after the auction",
    Phase.ACTIONS: "after actions",
    Phase.CLIMBERS: "climbers placed",
    Phase.BUILD: "after building",
    Phase.MOVE: "after moving",
    Phase.CLOSE: "close of the turn",
    "end": "the end",
    "restored": "restored",
    "now": "now",
    "preview": "preview",
}


class Scene(NamedTuple):
    occasion: str
    state: State
    seats: tuple[SeatLabel, ...]
    since: State | None = None
    side: Side | None = None

    @property
    def caption(self) -> str:
        return f"Turn {self.state.turn} · {_CAPTIONS[self.occasion]}"


def seat_labels(game: Game) -> tuple[SeatLabel, ...]:
    return tuple(SeatLabel(seat.name, SeatColour(seat.colour)) for seat in game.seats)


async def stage(game: Game, shot: Shot) -> Scene:
    since = await game.history.state_at(shot.since) if shot.since else None
    return Scene(shot.occasion, await game.history.state_at(shot.moment), seat_labels(game), since)


class Easel:
    """One thread draws every board: a second is no faster."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="easel")

    async def board(self, scene: Scene) -> Attachment:
        picture = await asyncio.get_running_loop().run_in_executor(
            self._thread,
            lambda: draw_board(
                scene.state, scene.seats, caption=scene.caption, since=scene.since, side=scene.side
            ),
        )
        return Attachment(f"turn-{scene.state.turn:02}-{scene.occasion}.png", *picture)

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)
