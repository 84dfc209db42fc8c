"""Boards, states and events as JSON."""

from collections.abc import Sequence

from msgspec import json

from engine.board import Board
from engine.events import Event
from engine.state import Position, State

_BOARD = json.Decoder(Board)
_POSITION = json.Decoder(Position)
_EVENTS = json.Decoder(list[Event])


def encode_board(board: Board) -> bytes:
    return json.encode(board)


def decode_board(data: bytes) -> Board:
    return _BOARD.decode(data)


def encode_state(state: State) -> bytes:
    """The board is left out: a game saves it once."""
    return json.encode(state.position)


def decode_state(data: bytes, board: Board) -> State:
    return _POSITION.decode(data).on(board)


def encode_events(events: Sequence[Event]) -> bytes:
    return json.encode(events)


def decode_events(data: bytes) -> list[Event]:
    return _EVENTS.decode(data)
