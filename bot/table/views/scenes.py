"""What a picture shows."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.table.model.game import Game
from engine import Hex, Phase, Side, State
from render import SeatLabel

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
    "catch-up": "since you last played",
    "try": "just trying",
}


class Focus(NamedTuple):
    seat: int | None
    about: tuple[Hex, ...]


class Scene(NamedTuple):
    occasion: str
    state: State
    seats: tuple[SeatLabel, ...]
    since: State | None = None
    side: Side | None = None
    focus: Focus | None = None

    @property
    def caption(self) -> str:
        return f"Turn {self.state.turn} · {_CAPTIONS[self.occasion]}"


def seat_labels(game: Game) -> tuple[SeatLabel, ...]:
    return tuple(SeatLabel(seat.name, seat.colour) for seat in game.seats)


def close_up(
    occasion: str,
    state: State,
    seats: tuple[SeatLabel, ...],
    *,
    seat: int | None,
    since: State | None = None,
    about: Sequence[Hex] = (),
) -> Scene:
    """A landscape picture of `about`, then of what changed, then of what matters to `seat`."""
    return Scene(occasion, state, seats, since, focus=Focus(seat, tuple(about)))


def prompt_scene(game: Game, pictured: State) -> Scene | None:
    """The board for a prompt, if building or moving has changed what the channel last saw."""
    if game.state.phase not in (Phase.BUILD, Phase.MOVE):
        return None
    if _on_the_mountain(pictured) == _on_the_mountain(game.state):
        return None
    return Scene("now", game.state, seat_labels(game), pictured)


def _on_the_mountain(state: State) -> object:
    return state.tiles, state.cubes, [(each.climbers, each.claims) for each in state.players]
