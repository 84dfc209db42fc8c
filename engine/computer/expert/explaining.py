"""What the expert's move is for. It is chosen by its results, so the reason comes after."""

from engine.actions import (
    Bid,
    Build,
    Choose,
    Claim,
    Deliver,
    Drop,
    ImproveEngine,
    IssueShares,
    Move,
    PlaceClimber,
    PlaceCube,
    Plod,
)
from engine.base.network import Link, link_between
from engine.computer.building import build, links_for_later
from engine.computer.expert import policy
from engine.computer.expert.planning import QuickPlanner
from engine.computer.moving import plan_from
from engine.computer.reasons import actions, climbing, money, track
from engine.computer.reasons.outline import outline
from engine.computer.specials import appraisals, spoil
from engine.rehearsal import rehearse
from engine.rules import specials
from engine.state import Phase, Special


def explain(planner: QuickPlanner, move: Move) -> str:
    state = planner.state
    match move:
        case IssueShares(count):
            return _shares(planner, count)
        case Bid() | Drop():
            return _auction(planner, move)
        case Choose(special):
            return _action(planner, special)
        case PlaceCube(colour, city):
            supplied = planner.supposing(state.with_cube(city, colour))
            return actions.for_cube(supplied, supplied.plan(), (city, colour))
        case PlaceClimber(city):
            return climbing.for_start(planner, plan_from(planner, city), state.board.city_at[city])
        case Deliver() | Plod():
            return _climb(planner, move)
        case ImproveEngine():
            return climbing.for_engine(planner, planner.plan())
        case _ if state.phase is Phase.BUILD:
            return _building(planner, move)
        case _ if state.phase is Phase.AUCTION:
            return money.for_passing(state)
    return climbing.for_waiting(planner, planner.plan())


def _shares(planner: QuickPlanner, count: int) -> str:
    plan, needed = planner.plan(), policy.shares_needed(planner)
    later = list(links_for_later(planner, plan))
    if count > needed:
        return money.for_spare_share(planner, plan, later, count)
    if count < needed:
        return money.for_making_do(planner, count)
    return money.for_shares(planner, plan, later, count)


def _auction(planner: QuickPlanner, move: Bid | Drop) -> str:
    state = planner.state
    assert state.auction
    appraised = appraisals(planner, planner.plan(), Special)
    denials = spoil(planner.others(), list(Special)) if isinstance(move, Bid) else {}
    best, *_ = ranked = sorted(Special, key=lambda s: -appraised[s].gain - denials.get(s, 0))
    if isinstance(move, Drop):
        return money.for_dropping(state, state.auction.lowest_bid, ranked)
    return actions.for_bidding(planner, best, appraised[best], denials[best])


def _action(planner: QuickPlanner, special: Special) -> str:
    free = specials.free(planner.state)
    appraised = appraisals(planner, planner.plan(), free)
    waiting = [rival for rival in planner.others() if rival.seat in planner.state.queue]
    if spoil(waiting, free)[special] > max(appraised[special].gain, 0):
        return actions.for_denying(planner, special, appraised[special])
    return actions.for_selecting(planner, special, appraised[special])


def _building(planner: QuickPlanner, move: Move) -> str:
    usual = build(planner)
    if move == usual.move:
        return usual.reason
    if not isinstance(move, Build | Claim):
        return track.for_putting_off(planner, _links(planner, usual.move))
    after = planner.after(move)
    return track.for_opening(after, after.plan(), _links(planner, move))


def _links(planner: QuickPlanner, move: Move) -> list[Link]:
    """Those that a move completes or claims."""
    state = planner.state
    if isinstance(move, Claim):
        route = state.board.route(move.side)
        return [link_between(route.step, route.summit)]
    return [link for link in rehearse(state, move).state.links if link not in state.links]


def _climb(planner: QuickPlanner, move: Deliver | Plod) -> str:
    after = planner.after(move)
    is_contested = isinstance(move, Deliver) and move in policy.spoiling(planner, [move])
    later = list(outline(after, after.plan()))
    return climbing.for_climb(planner.state, move, later, is_contested)
