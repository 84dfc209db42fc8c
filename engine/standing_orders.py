"""Moves that follow from a simple policy, for a player who is not there to choose."""

from engine.actions import Bid, Drop, Move, Pass
from engine.state import State


def bid_up_to(state: State, limit: int) -> Move:
    """Raise by $1 while that is within the limit, then use Turn Order Pass, then drop out."""
    assert state.auction
    if state.auction.lowest_bid <= min(limit, state.player.cash):
        return Bid(state.auction.lowest_bid)
    return Pass() if state.auction.may_pass else Drop()
