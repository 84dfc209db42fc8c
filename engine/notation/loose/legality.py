"""Asking the rules about one move, without listing the others or playing on."""

from engine import actions
from engine.actions import Move
from engine.base.refusals import IllegalAction
from engine.chance import SecretChance
from engine.game import apply, legal_moves
from engine.rules import build, move
from engine.state import Phase, State


def is_legal(state: State, choice: Move) -> bool:
    try:
        require_legal(state, choice)
    except IllegalAction:
        return False
    return True


def require_legal(state: State, choice: Move) -> None:
    if isinstance(choice, actions.Build | actions.Claim):
        build.construct(state, choice)
    elif state.phase is Phase.MOVE:
        move.play(state, choice, SecretChance(""))
    elif choice not in legal_moves(state):
        apply(state, state.seat, choice, SecretChance(""))
