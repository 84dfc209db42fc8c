"""How much to borrow, and how much to pay for going first."""

from engine.actions import Bid, Drop, IssueShares, Pass
from engine.base.finance import MOST_SHARES
from engine.computer import worth
from engine.computer.advice import Advice
from engine.computer.building import links_for_later
from engine.computer.line import LINK_INCOME
from engine.computer.planner import Planner
from engine.computer.specials import appraise, spoil
from engine.rules.build import BUILDS_PER_TURN, TILE_COST
from engine.state import Special
from engine.text import counted

MARGIN = 1
"""Dollars borrowed against a plan going wrong."""
BID_DOLLAR = 3 * worth.DOLLAR
"""Dearer than other dollars, since an action seldom brings all that it promises."""


def issue_shares(planner: Planner) -> Advice:
    plan = planner.plan()
    later = sum(planner.prices[link] - LINK_INCOME for link in links_for_later(planner, plan))
    count = plan.turn_end.shares_needed(min(later, BUILDS_PER_TURN * TILE_COST) + MARGIN)
    if count == 0:
        return Advice(IssueShares(0), "Your cash and income should cover this turn.")
    aim = "help pay for" if planner.player.shares + count == MOST_SHARES else "cover"
    reason = f"{counted(count, 'share')} should {aim} this turn's track, fees and expenses."
    return Advice(IssueShares(count), reason)


def bid(planner: Planner) -> Advice:
    auction = planner.state.auction
    assert auction
    if auction.may_pass:
        return Advice(Pass(), "Your Turn Order Pass keeps you in the auction for nothing.")
    price = auction.lowest_bid
    if price <= min(planner.skill.highest_bid, planner.player.cash):
        plan = planner.plan()
        if price > plan.turn_end.spare_cash:
            return Advice(Drop(), "You need your cash for this turn's moves and expenses.")
        gains = appraise(planner, plan, list(Special))
        denials = spoil(planner.rivals, list(Special))
        gains = {special: gains[special] + denials[special] for special in Special}
        best, *others = sorted(gains, key=gains.__getitem__, reverse=True)
        left_over = others[len(auction.bidders) - 2]
        if gains[best] - gains[left_over] > price * BID_DOLLAR:
            return Advice(Bid(price), f"First pick of the actions could get you {best.label}.")
    return Advice(Drop(), f"Going earlier is not worth ${price} to you this turn.")
