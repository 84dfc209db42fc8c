"""States as JSON."""

from msgspec import json

from engine.board import Board
from engine.state import Position, State

_POSITION = json.Decoder(Position)


def encode_state(state: State) -> bytes:
    """The board is left out: a game saves it once."""
    return json.encode(state.position)


def decode_state(data: bytes, board: Board) -> State:
    return _POSITION.decode(data).on(board)
