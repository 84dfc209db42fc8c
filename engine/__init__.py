"""Age of Steam: Everest as pure functions over frozen state.

The names below and the classes in `engine.actions` are the public interface.
"""

from engine.base.goods import Colour
from engine.base.refusals import IllegalAction
from engine.board import Board, Side
from engine.boards import BoardError, read_board, shipped_board
from engine.chance import Chance, SecretChance
from engine.game import apply, legal_moves, new_game
from engine.notation import notate, parse_action
from engine.rules.ending import standings
from engine.saving import decode_state, encode_state
from engine.state import Phase, Special, State

__all__ = [
    "Board",
    "BoardError",
    "Chance",
    "Colour",
    "IllegalAction",
    "Phase",
    "SecretChance",
    "Side",
    "Special",
    "State",
    "apply",
    "decode_state",
    "encode_state",
    "legal_moves",
    "new_game",
    "notate",
    "parse_action",
    "read_board",
    "shipped_board",
    "standings",
]
