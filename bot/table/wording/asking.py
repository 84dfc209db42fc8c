"""The words for the decision that the game is waiting for."""

from typing import NamedTuple

from bot.table.wording.text import escape
from engine import Phase, State, legal_moves
from engine.actions import PlaceClimber
from engine.base.finance import MOST_SHARES, SHARE_PRICE
from engine.rules.build import TILE_COST, builds_left
from engine.rules.move import ROUNDS
from engine.text import counted, listed


class Question(NamedTuple):
    task: str
    """Completes "it is their turn to…"."""
    detail: str
    commands: str


def question(state: State) -> Question:
    player = state.player
    if state.drawn:
        return Question(
            "place a Resupply cube", f"You drew {listed(state.drawn)}.", commands="`/resupply`"
        )
    if auction := state.auction:
        return Question(
            "bid for player order",
            f"The lowest bid is ${auction.lowest_bid}.",
            "`/bid`, `/drop` or `/pass`" if auction.may_pass else "`/bid` or `/drop`",
        )
    match state.phase:
        case Phase.SHARES:
            return Question(
                "issue shares",
                f"Each gives ${SHARE_PRICE} now and costs $1 every turn; "
                f"you may issue up to {MOST_SHARES - player.shares}.",
                "`/shares` or `/pass`",
            )
        case Phase.ACTIONS:
            return Question("select an action", "These are still available:", "`/action`")
        case Phase.CLIMBERS:
            camps = (move.city for move in legal_moves(state) if isinstance(move, PlaceClimber))
            names = escape(listed(map(state.board.name_of, camps), "or"))
            return Question("place a climber", f"Start at {names}.", "`/climber`")
        case Phase.BUILD:
            return Question(
                "build",
                f"You have {counted(builds_left(state), 'build')} left, at ${TILE_COST} a tile.",
                "`/build`, `/claim` or `/pass`",
            )
        case _:
            number = ROUNDS - state.queue.count(state.seat) + 1
            return Question(
                "move",
                f"This is move {number} of {ROUNDS}, "
                f"with engine {player.engine} and {player.oxygen} oxygen.",
                "`/deliver`, `/plod`, `/engine` or `/pass`",
            )


def purse(state: State) -> str:
    player = state.player
    return (
        f"You have ${player.cash} and income {player.income}; "
        f"this turn's expenses will be ${player.ledger.expenses}."
    )
