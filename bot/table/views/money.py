"""What a player has to spend, and what it costs to spend more."""

from engine import Reach, State, rehearse, spare_cash
from engine.actions import Deliver, Move


def purse(state: State) -> str:
    spare = spare_cash(state, state.seat)
    bid = state.auction.bids.get(state.seat) if state.auction else None
    lead = f"With your bid of ${bid}, that" if bid else "That"
    if spare >= 0:
        return f"{accounts(state)} {lead} leaves ${spare} to spend."
    loss = _loss(state, state.seat)
    return f"{accounts(state)} {lead} leaves you ${-spare} short, {loss} unless you make it up."


def accounts(state: State) -> str:
    player = state.player
    return (
        f"You have ${player.cash} and income {player.income}; "
        f"this turn's expenses will be ${player.ledger.expenses}."
    )


def shortfall(after: State, seat: int) -> str:
    """For a seat that a move leaves short."""
    short = f"${-spare_cash(after, seat)} short of this turn's expenses"
    return f"⚠️ That leaves you {short}, {_loss(after, seat)}."


def mark(state: State, move: Move) -> str:
    """For the label of a move that leaves the mover short, or else nothing."""
    if isinstance(move, Deliver) and spare_cash(state, state.seat) >= Reach(state, state.seat).fee:
        return ""  # There may be hundreds, and none needs playing to see that.
    return mark_after(rehearse(state, move).state, state.seat)


def mark_after(after: State, seat: int) -> str:
    spare = spare_cash(after, seat)
    return f"⚠️ ${-spare} short" if spare < 0 else ""


def _loss(state: State, seat: int) -> str:
    short = -spare_cash(state, seat)
    if short > state.players[seat].income and seat not in state.finishers:
        return "enough to put you out"
    return f"which costs {short} income"
