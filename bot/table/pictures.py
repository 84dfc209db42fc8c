"""Choosing what a picture shows, and drawing it away from the event loop."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from bot.table.game import Game
from bot.table.messages import Attachment
from bot.table.story import Shot, last_pictured
from bot.table.workers import Workers, background_process, process, thread
from engine import Phase, Side, State
from render import SeatColour, SeatLabel, draw_altitudes, draw_board
from render.replay import animate

_MOST_REPLAY_BYTES = 8_000_000
_MOST_HEXES_DRAWN_QUICKLY = 400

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
    """Draws pictures. Slow ones have workers of their own, so that quick ones never wait long."""

    def __init__(self, *, in_processes: bool = False) -> None:
        self._quick = Workers(1, process if in_processes else thread)
        self._slow = Workers(2, background_process if in_processes else thread)

    async def board(self, guild_id: int, scene: Scene) -> Attachment:
        occasion, state, seats, since, side = scene
        drawing = partial(draw_board, state, seats, caption=scene.caption, since=since, side=side)
        is_large = len(state.board.terrain) > _MOST_HEXES_DRAWN_QUICKLY
        picture = await (self._slow if is_large else self._quick).run(guild_id, drawing)
        return Attachment(f"turn-{state.turn:02}-{occasion}.png", *picture)

    async def altitudes(
        self, guild_id: int, phase_ends: list[State], seats: Sequence[SeatLabel]
    ) -> Attachment:
        states = [state for state in phase_ends if state.phase in (Phase.CLIMBERS, Phase.CLOSE)]
        picture = await self._quick.run(guild_id, draw_altitudes, states, seats)
        return Attachment("altitudes.png", *picture)

    async def replay(self, guild_id: int, scenes: Sequence[Scene]) -> Attachment:
        frames = [(scene.state, scene.caption) for scene in scenes]
        data = await self._slow.run(guild_id, animate, frames, scenes[0].seats, _MOST_REPLAY_BYTES)
        alt = f"The board after each build and move phase, up to turn {scenes[-1].state.turn}."
        return Attachment("replay.gif", data, alt)

    def close(self) -> None:
        self._quick.close()
        self._slow.close()
