"""Checking the numbers in a text, so that an old label cannot pass for a different move."""

from collections.abc import Mapping

from engine import actions
from engine.actions import Move
from engine.base.finance import SHARE_PRICE
from engine.base.refusals import IllegalAction
from engine.base.routes import Route
from engine.events import TrackBuilt
from engine.milestones import milestone_of
from engine.notation.loose.intents import Intent
from engine.notation.loose.senses import Figure
from engine.rules.build import claim_cost, construct
from engine.rules.move import effort_of, fee, oxygen_needed, standing_at
from engine.solvency import spare_after_issuing
from engine.state import State


def agrees(intent: Intent, state: State, move: Move) -> bool:
    match move:
        case actions.ImproveEngine() if intent.number not in (None, state.player.engine + 1):
            return False
    try:
        return not intent.figures or intent.figures.items() <= _figures(state, move).items()
    except IllegalAction:
        return False


def _figures(state: State, move: Move) -> Mapping[Figure, object]:
    player = state.player
    match move:
        case actions.IssueShares(count):
            expenses = player.ledger.expenses + count
            spare = spare_after_issuing(state, count)
            left = {Figure.SPARE: spare} if spare >= 0 else {Figure.SHORT: -spare}
            return {Figure.DOLLARS: count * SHARE_PRICE, Figure.EXPENSES: expenses, **left}
        case actions.Bid(dollars) if state.auction:
            return {Figure.DOLLARS: dollars, Figure.RISE: dollars - state.auction.lowest_bid + 1}
        case actions.Build():
            _, (built,) = construct(state, move)
            assert isinstance(built, TrackBuilt)
            links = dict.fromkeys((Figure.INCOME, Figure.LINKS), len(built.links))
            return {Figure.DOLLARS: built.cost, Figure.TILES: len(built.hexes), **links}
        case actions.Claim(side):
            return {Figure.DOLLARS: claim_cost(state, side), Figure.INCOME: 1}
        case actions.Deliver(_, _, route):
            earnings = {Figure.DOLLARS: fee(player), Figure.INCOME: len(route) - 1}
            return {**earnings, **_of_climb(state, move, route)}
        case actions.Plod(side, city):
            route = (standing_at(state, side), city)
            return {Figure.DOLLARS: 0, Figure.INCOME: 0, **_of_climb(state, move, route)}
        case actions.ImproveEngine():
            return {Figure.RISE: 1, Figure.LEVEL_BEFORE: player.engine}
    return {}


def _of_climb(state: State, move: Move, route: Route) -> Mapping[Figure, object]:
    return {
        Figure.LINKS: len(route) - 1,
        Figure.EFFORT: effort_of(state, route),
        Figure.LEVEL_BEFORE: state.player.engine,
        Figure.OXYGEN: oxygen_needed(state, route),
        Figure.MILESTONE: milestone_of(state, move),
    }
