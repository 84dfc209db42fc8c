"""The move made for a player who is not there to choose."""

from engine.actions import Drop, IssueShares, Move, Pass
from engine.base.finance import SHARE_PRICE
from engine.game import legal_moves
from engine.state import Phase, State


def cautious_move(state: State) -> Move:
    """The fewest shares that cover expenses, a drop, a pass, or else the first legal choice."""
    if state.phase is Phase.SHARES:
        issues = [move for move in legal_moves(state) if isinstance(move, IssueShares)]
        shortfall = state.player.ledger.shortfall
        enough = (move for move in issues if move.count * (SHARE_PRICE - 1) >= shortfall)
        return next(enough, issues[-1])
    if state.phase is Phase.AUCTION:
        return Drop()
    return Pass() if state.phase in (Phase.BUILD, Phase.MOVE) else next(legal_moves(state))
