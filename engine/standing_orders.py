"""Moves that follow from a simple policy, for a player who is not there to choose."""

from engine.actions import Bid, Drop, IssueShares, Move, Pass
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


def bid_up_to(state: State, limit: int) -> Move:
    """Raise by $1 while that is within the limit, then use Turn Order Pass, then drop out."""
    assert state.auction
    if state.auction.lowest_bid <= min(limit, state.player.cash):
        return Bid(state.auction.lowest_bid)
    return Pass() if state.auction.may_pass else Drop()


def next_turn_with(state: State, seat: int, phase: Phase) -> int:
    """The turn in which a seat next decides something in a phase."""
    phases = list(Phase)
    if state.phase is not phase:
        return state.turn + (phases.index(phase) < phases.index(state.phase))
    has_chosen = phase is Phase.ACTIONS and state.players[seat].special is not None
    return state.turn + (seat not in state.queue or has_chosen)
