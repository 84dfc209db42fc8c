"""Choosing what a picture shows, and drawing it away from the event loop."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from bot.table.game import Game
from bot.table.messages import Attachment
from bot.table.story import Shot, last_pictured
from engine import Phase, Side, State
from render import Picture, SeatColour, SeatLabel, draw_altitudes, draw_board
from render.replay import animate

_MOST_REPLAY_BYTES = 8_000_000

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


async def changes_since_last_picture(game: Game) -> Scene | None:
    """The board for a prompt, if building or moving has changed what the channel last saw."""
    state, pictured = game.position, last_pictured(game.row)
    if not (state and pictured and state.phase in (Phase.BUILD, Phase.MOVE)):
        return None
    since = await game.history.state_at(pictured)
    if _on_the_mountain(since) == _on_the_mountain(state):
        return None
    return Scene("now", state, seat_labels(game), since)


def _on_the_mountain(state: State) -> object:
    return state.tiles, state.cubes, [(each.climbers, each.claims) for each in state.players]


class Easel:
    """One thread draws every picture, as a second is no faster. Replays queue apart."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="easel")
        self._replay_thread = ThreadPoolExecutor(1, thread_name_prefix="replay")

    async def board(self, guild_id: int, scene: Scene) -> Attachment:
        _, state, seats, since, side = scene
        return await self._draw(
            f"turn-{state.turn:02}-{scene.occasion}.png",
            lambda: draw_board(state, seats, caption=scene.caption, since=since, side=side),
        )

    async def altitudes(
        self, guild_id: int, phase_ends: list[State], seats: Sequence[SeatLabel]
    ) -> Attachment:
        states = [state for state in phase_ends if state.phase in (Phase.CLIMBERS, Phase.CLOSE)]
        return await self._draw("altitudes.png", lambda: draw_altitudes(states, seats))

    async def replay(self, guild_id: int, scenes: Sequence[Scene]) -> Attachment:
        frames = [(scene.state, scene.caption) for scene in scenes]
        data = await asyncio.get_running_loop().run_in_executor(
            self._replay_thread, animate, frames, scenes[0].seats, _MOST_REPLAY_BYTES
        )
        alt = f"The board after each build and move phase, up to turn {scenes[-1].state.turn}."
        return Attachment("replay.gif", data, alt)

    async def _draw(self, name: str, drawing: Callable[[], Picture]) -> Attachment:
        picture = await asyncio.get_running_loop().run_in_executor(self._thread, drawing)
        return Attachment(name, *picture)
