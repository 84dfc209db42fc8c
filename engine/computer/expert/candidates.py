"""The few moves that are worth imagining."""

from collections.abc import Iterable, Iterator
from itertools import islice

from engine.actions import Bid, Build, Claim, Deliver, Drop, IssueShares, Move, Pass
from engine.base.finance import MOST_SHARES
from engine.choices import offers
from engine.computer.building import build
from engine.computer.expert import policy
from engine.computer.expert.foresight import Foresight
from engine.computer.expert.planning import QuickPlanner
from engine.notation.loose.legality import is_legal
from engine.rehearsal import rehearse
from engine.rules.ending import climbers_home
from engine.state import Phase

MOST = 5
_MOST_CLIMBS = 18
_MOST_LINKS = 8
_MOST_LINKS_TRIED = 60
_FINISHING = -1000
"""Below the cost of any plan."""


def candidates(foresight: Foresight) -> list[Move]:
    """All are legal, and the likeliest comes first."""
    state = foresight.state
    legal = (move for move in _unique(_ideas(foresight.planner)) if is_legal(state, move))
    return list(islice(legal, MOST))


def _ideas(planner: QuickPlanner) -> Iterator[Move]:
    state = planner.state
    match state.phase:
        case Phase.SHARES:
            count = policy.shares_needed(planner)
            counts = (count, count + 1, count - 1)
            yield from (IssueShares(n) for n in counts if 0 <= n <= MOST_SHARES)
        case Phase.AUCTION:
            assert state.auction
            if state.auction.may_pass:
                yield Pass()
            else:
                yield Drop()
                yield Bid(state.auction.lowest_bid)
        case Phase.BUILD:
            yield (usual := build(planner).move)
            if isinstance(usual, Build) and rehearse(state, usual).state.links == state.links:
                return  # Imagination gives no credit for the start of a long link.
            yield from islice((m for m in policy.preferences(planner) if is_legal(state, m)), 2)
            yield Pass()
            yield from _ranked(planner, _affordable(planner))
        case Phase.MOVE:
            moves = offers(state).moves  # However many, they end with those that need no cube.
            ranked = _ranked(planner, moves[:_MOST_CLIMBS] + moves[_MOST_CLIMBS:][-2:])
            deliveries = [move for move in ranked if isinstance(move, Deliver)]
            yield from ranked[: MOST - 2]
            yield from islice(policy.spoiling(planner, deliveries), 1)
            yield from sorted(deliveries, key=lambda move: -len(move.route))[:1]
            yield from ranked
        case _:
            yield from policy.preferences(planner)


def _affordable(planner: QuickPlanner) -> list[Build | Claim]:
    """The cheapest links that the player could complete."""
    state, known = planner.state, planner.known
    links = (link for link in known.builds if planner.prices[link] <= state.player.cash)
    cheapest = sorted(links, key=known.builds.__getitem__)[:_MOST_LINKS_TRIED]
    builds = (policy.building(planner, link) for link in cheapest)
    return list(islice((move for move in builds if is_legal(state, move)), _MOST_LINKS))


def _ranked(planner: QuickPlanner, moves: Iterable[Move]) -> list[Move]:
    """By the plan that each leaves, if nobody else did anything."""

    def cost(move: Move) -> float:
        after = planner.after(move)
        if climbers_home(after.state, planner.seat) == len(after.player.climbers):
            return _FINISHING - after.player.income
        return after.plan().cost

    return sorted(moves, key=cost)


def _unique(moves: Iterable[Move]) -> Iterator[Move]:
    seen = set()
    for move in moves:
        if move not in seen:
            seen.add(move)
            yield move
