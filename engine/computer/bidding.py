"""How much to borrow, and how much to pay for going first."""

from collections.abc import Iterable

from engine.actions import Bid, Drop, IssueShares, Pass
from engine.base.network import Link
from engine.computer import worth
from engine.computer.advice import Advice
from engine.computer.building import links_for_later
from engine.computer.line import LINK_INCOME, Plan
from engine.computer.planner import Planner
from engine.computer.reasons import actions, money
from engine.computer.specials import appraisals, spoil
from engine.rules.build import BUILDS_PER_TURN, TILE_COST
from engine.state import Special

MARGIN = 1
"""Dollars borrowed against a plan going wrong."""
BID_DOLLAR = 3 * worth.DOLLAR
"""Dearer than other dollars, since an action seldom brings all that it promises."""


def issue_shares(planner: Planner) -> Advice:
    plan = planner.plan()
    links = list(links_for_later(planner, plan))
    count = shares_to_cover(planner, plan, links, MARGIN)
    return Advice(IssueShares(count), money.for_shares(planner, plan, links, count))


def shares_to_cover(planner: Planner, plan: Plan, later: Iterable[Link], margin: int) -> int:
    """This turn of a plan, what it can build of the links for later, and a margin in dollars."""
    cost = sum(planner.prices[link] - LINK_INCOME for link in later)
    return plan.turn_end.shares_needed(min(cost, BUILDS_PER_TURN * TILE_COST) + margin)


def bid(planner: Planner) -> Advice:
    state, auction = planner.state, planner.state.auction
    assert auction
    price = auction.lowest_bid
    if auction.may_pass:
        return Advice(Pass(), money.for_passing(state))
    if price > min(planner.skill.highest_bid, planner.player.cash):
        return Advice(Drop(), money.for_dropping(state, price))
    plan = planner.plan()
    if price > plan.turn_end.spare_cash:
        return Advice(Drop(), money.for_keeping_cash(planner, plan))
    appraised = appraisals(planner, plan, Special)
    denials = spoil(planner.rivals, list(Special))
    gains = {special: appraised[special].gain + denials[special] for special in Special}
    best, *others = ranked = sorted(gains, key=gains.__getitem__, reverse=True)
    left_over = others[len(auction.bidders) - 2]
    if gains[best] - gains[left_over] > price * BID_DOLLAR:
        return Advice(
            Bid(price), actions.for_bidding(planner, best, appraised[best], denials[best])
        )
    return Advice(Drop(), money.for_dropping(state, price, ranked))
