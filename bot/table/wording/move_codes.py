"""Naming a move in the few characters that a control can carry."""

from zlib import crc32

from bot.table.wording.choices import main_moves
from engine import State, notate
from engine.actions import Move

_LONGEST_NOTATION = 60


def code_for(move: Move) -> str:
    """Its notation or, for one of the main moves that is too long for that, a checksum."""
    text = notate(move)
    return text if len(text) <= _LONGEST_NOTATION else f"~{crc32(text.encode()):x}"


def notation_of(code: str, state: State) -> str:
    if not code.startswith("~"):
        return code
    return next((notate(move) for move in main_moves(state) if code_for(move) == code), code)
