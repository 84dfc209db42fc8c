"""Letting a game run on while nobody does anything, and with no chance: no goods grow."""

from collections.abc import Container

from msgspec.structs import replace

from engine.events import Outcome
from engine.game import begin, begin_next_phase
from engine.rules import auction, close
from engine.rules.ending import end_game, result_after_turn
from engine.state import Phase, State


def stand_still(state: State, paying: Container[int]) -> Outcome:
    """Pass over the decision that is due, or else end the phase.

    Only the seats in `paying` can fall short of their expenses. Any other might have borrowed.
    """
    if state.auction:
        return _settle_auction(state)
    if state.queue:
        return replace(state.with_bagged(state.drawn), drawn=()).advanced(), []
    if state.phase is not Phase.MOVE:
        return begin_next_phase(state), []
    return _close_turn(state, paying)


def given_the_floor(state: State, seat: int) -> State:
    """In an auction, those who stand still need not drop out for a seat to have its say."""
    bidding = state.auction
    if not bidding or seat not in bidding.bidders or seat == bidding.leader:
        return state
    place = bidding.bidders.index(seat)
    bidders = bidding.bidders[place:] + bidding.bidders[:place]
    return replace(state, auction=replace(bidding, bidders=bidders), queue=bidders)


def _settle_auction(state: State) -> Outcome:
    """Those who are still in rank by their bids, and otherwise keep their order."""
    bidding = state.auction
    assert bidding
    left = (seat for seat in state.order if seat in bidding.bidders)
    first, *others = sorted(left, key=lambda seat: -bidding.bids.get(seat, 0))
    dropped = (*bidding.dropped, *reversed(others))
    return auction.carry_on(state, replace(bidding, bidders=(first,), dropped=dropped))


def _close_turn(state: State, paying: Container[int]) -> Outcome:
    for seat in state.order:
        if seat not in paying:
            player = state.players[seat]
            state = state.with_player(seat, cash=player.cash + player.ledger.shortfall)
    state, accounts = close.settle_accounts(state)
    if result := result_after_turn(state):
        return end_game(state, result)[0], accounts
    return begin(replace(state, turn=state.turn + 1), Phase.SHARES), accounts
