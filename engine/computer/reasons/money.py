"""What borrowed money is for, and why to leave an auction."""

from collections.abc import Sequence

from engine.base.finance import MOST_SHARES, SHARE_PRICE
from engine.base.network import Link
from engine.computer.line import Plan
from engine.computer.planner import Planner
from engine.computer.reasons.outline import link_in_words
from engine.rules.build import BUILDS_PER_TURN, TILE_COST
from engine.rules.ending import POINTS_PER_SHARE
from engine.state import Special, State
from engine.text import counted, listed


def for_shares(planner: Planner, plan: Plan, later: Sequence[Link], count: int) -> str:
    """`later` are the links that this turn's spare builds would go on."""
    player, costs = planner.player, _costs(planner, plan, later, count)
    if player.shares + count == MOST_SHARES:
        return f"You can issue no more than this, and this turn you mean to pay for {costs}."
    if count == 0:
        income = plan.turn_end.income
        return f"Your ${player.cash}, with ${income} of income to come, covers {costs}."
    if count > plan.turn_end.shares_needed() and not later:
        return f"With one share fewer you would have too little in reserve after {costs}."
    return f"The money is for {costs}."


def for_spare_share(planner: Planner, plan: Plan, later: Sequence[Link], count: int) -> str:
    costs = _costs(planner, plan, later, count)
    return f"Besides {costs}, this leaves you money to bid with, or to change your plan."


def for_making_do(planner: Planner, count: int) -> str:
    cash, shares = planner.player.cash + count * SHARE_PRICE, planner.player.shares + count
    plan = planner.plan(cash=cash, shares=shares, may_issue=False)
    use = f"Your ${cash} and your income can go on {_costs(planner, plan)}"
    if planner.state.turn == 1 and plan.turn_end.built == planner.start.built:
        use += ", any track that a rival lays is yours to use"
    return f"{use}, and another share would cost {-POINTS_PER_SHARE} points and $1 a turn."


def for_passing(state: State) -> str:
    assert state.auction
    return f"Your Turn Order Pass keeps you in without bidding ${state.auction.lowest_bid}."


def for_keeping_cash(planner: Planner, plan: Plan) -> str:
    return f"You need your ${planner.player.cash} and your income for {_costs(planner, plan)}."


def for_dropping(state: State, price: int, best: Sequence[Special] = ()) -> str:
    """`best` are the actions from best to worst, if the player has weighed them."""
    assert state.auction
    if price > state.player.cash:
        return f"Staying in takes ${price}, and you have only ${state.player.cash}."
    cost, place = state.auction.drop().price(state.seat), len(state.auction.bidders)
    # Whatever those ahead take, one of that many is left.
    left = listed((special.label for special in best[:place]), "or")
    left = left or f"{len(Special) - place + 1} of the {len(Special)} actions to choose from"
    terms = f"${cost}" if cost else "nothing"
    return f"Staying in takes ${price}, while dropping out costs {terms} and leaves you {left}."


def _costs(planner: Planner, plan: Plan, later: Sequence[Link] = (), issued: int = 0) -> str:
    end, costs = plan.turn_end, []
    for link in (*end.built[len(planner.start.built) :], *later):
        name = link_in_words(planner, link)
        if planner.distances.leg_table.builds[link] > BUILDS_PER_TURN:
            costs.append(f"a start on {name} (up to ${BUILDS_PER_TURN * TILE_COST})")
        else:
            costs.append(f"{name} (${planner.prices[link]})")
    if fees := len(end.carried) * end.fee:
        costs.append(f"{counted(len(end.carried), 'delivery fee')} (${fees})")
    better = f" with engine {end.engine}" if end.engine > planner.player.engine else ""
    return listed([*costs, f"your expenses (${end.ledger.expenses + issued}{better})"])
