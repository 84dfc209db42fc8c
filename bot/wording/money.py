"""What a player has to spend, and what it costs to spend more."""

from engine import State, decisions, rehearse
from engine.actions import Bid, Deliver, Drop, Move
from engine.analysis.reach import Reach
from engine.analysis.solvency import costs_income, spare_cash
from engine.base.finance import MOST_SHARES
from engine.decisions import decision
from engine.state import Player
from engine.text import counted

_NEAR_THE_LIMIT = 5
"""In shares: about two turns' borrowing."""


def purse(state: State) -> str:
    """Say what the player who is due has, and how much of it is free to spend."""
    if isinstance(asked := decision(state), decisions.Bidding):
        return f"{accounts(state)}. {_stakes(state, asked)}."
    return f"{accounts(state)}: {_outlook(state, state.seat)}."


def accounts(state: State) -> str:
    player = state.player
    return f"${player.cash} cash, ${player.income} income, ${player.ledger.expenses} expenses"


def share_limit(player: Player) -> str:
    """Warn of the limit on shares, if the player is near it."""
    left = player.shares_left
    if left > _NEAR_THE_LIMIT:
        return ""
    bill = f"${player.ledger.expenses + left} a turn"
    if not left:
        return f"⚠️ All {MOST_SHARES} shares are issued: no more borrowing, and expenses of {bill}."
    only = f"Only {counted(left, 'share')} left"
    return f"⚠️ {only}: at {MOST_SHARES}, borrowing ends and expenses are {bill}."


def _stakes(state: State, asked: decisions.Bidding) -> str:
    """Say what dropping out of the auction, or winning it, would leave."""
    cost = f" for ${asked.drop_cost}" if asked.drop_cost else ""
    dropping = f"Dropping out{cost} leaves {_outlook(rehearse(state, Drop()).state, state.seat)}"
    if asked.lowest > asked.highest:
        return dropping
    winning = left_after(state, Bid(asked.lowest)).removesuffix(" to spend")
    return f"{dropping}; winning at ${asked.lowest} leaves {winning}"


def _outlook(state: State, seat: int) -> str:
    if (spare := spare_cash(state, seat)) >= 0:
        return f"${spare} to spend"
    return f"${-spare} short, {_loss(state, seat)} unless you make it up"


def _loss(state: State, seat: int) -> str:
    short = -spare_cash(state, seat)
    if short > state.players[seat].income and seat not in state.finishers:
        return "enough to put you out"
    return f"which costs {short} income"


def left_after(state: State, move: Move) -> str:
    """What a move leaves once expenses are paid, as in "$4 to spend" or "$1 short"."""
    spare = spare_cash(rehearse(state, move).state, state.seat)
    return f"${spare} to spend" if spare >= 0 else f"${-spare} short"


def shortfall(before: State, after: State) -> str:
    """Warn a player who is short of this turn's expenses after a move, and say if it is why."""
    seat = before.seat
    short = f"${-spare_cash(after, seat)} short of this turn's expenses, {_loss(after, seat)}"
    if _deepens_shortfall(before, after):
        return f"⚠️ That leaves you {short}."
    other_way = " Another choice would let you make it up." * costs_income(before, after)
    return f"⚠️ You would still be {short}.{other_way}"


def short_warning(state: State, move: Move) -> str:
    """A few words for the label of a move that leaves the mover short, or else nothing."""
    if isinstance(move, Deliver) and spare_cash(state, state.seat) >= Reach(state, state.seat).fee:
        return ""  # There may be hundreds, and none needs playing to see that.
    return short_warning_after(state, rehearse(state, move).state)


def short_warning_after(before: State, after: State) -> str:
    if (spare := spare_cash(after, before.seat)) >= 0:
        return ""
    return f"{'⚠️' if _deepens_shortfall(before, after) else 'still'} ${-spare} short"


def _deepens_shortfall(before: State, after: State) -> bool:
    return spare_cash(after, before.seat) < spare_cash(before, before.seat)


def price(dollars: int) -> str:
    return f"${dollars}" if dollars else "nothing"
