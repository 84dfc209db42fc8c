"""Issue shares."""

from collections.abc import Iterator

from msgspec.structs import replace

from engine.actions import IssueShares, Move
from engine.base.finance import MOST_SHARES, SHARE_PRICE
from engine.base.refusals import IllegalAction, Rule
from engine.chance import Chance
from engine.events import Outcome, SharesIssued
from engine.state import State


def begin(state: State) -> State:
    players = tuple(replace(player, improved_engine=False) for player in state.players)
    return replace(state, players=players, queue=state.order, climbs=())


def moves(state: State) -> Iterator[Move]:
    return (IssueShares(count) for count in range(state.player.shares_left + 1))


def play(state: State, move: Move, chance: Chance) -> Outcome:
    if not isinstance(move, IssueShares):
        raise IllegalAction("It is time to issue shares.", Rule.SHARES)
    seat, player = state.seat, state.player
    if move not in moves(state):
        raise IllegalAction(
            f"You can issue 0 to {player.shares_left} shares: "
            f"you have {player.shares}, and the limit is {MOST_SHARES}.",
            Rule.SHARES,
        )
    dollars = move.count * SHARE_PRICE
    state = state.with_player(seat, shares=player.shares + move.count, cash=player.cash + dollars)
    return state.advanced(), [SharesIssued(seat, move.count, dollars)]
