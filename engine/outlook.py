"""What a player can know about a move before making it."""

from msgspec.structs import replace

from engine.actions import Move
from engine.base.finance import MOST_SHARES, SHARE_PRICE
from engine.board import Side
from engine.chance import SecretChance
from engine.events import AccountsSettled
from engine.game import apply
from engine.rules import build
from engine.rules import move as moving
from engine.rules.ending import climbers_home, climbers_summited
from engine.state import Phase, State

_PHASES = list(Phase)

# A point of income staves off two dollars of expenses: it is collected, and can then be given up.
_INCOME_WORTH = 2
_BEST_BUILD = 2 * _INCOME_WORTH - build.TILE_COST


def reveals_chance(state: State, move: Move) -> bool:
    """Whether a legal move leads straight to a roll or a draw."""
    rehearsal = SecretChance("rehearsal")
    apply(state, state.seat, move, rehearsal)
    return bool(rehearsal.draws)


def is_ruinous(state: State, move: Move) -> bool:
    """Whether a legal move throws away the mover's last hope of paying this turn's expenses."""
    seat = state.seat
    after, events = apply(state, seat, move, SecretChance("rehearsal"))
    settled = (each for each in events if isinstance(each, AccountsSettled) and each.seat == seat)
    if accounts := next(settled, None):
        is_lost = accounts.ledger.is_bankrupt and seat not in after.finishers
    else:
        is_lost = not _may_survive(after, seat)
    return is_lost and _may_survive(state, seat)


def _may_survive(state: State, seat: int) -> bool:
    """Errs toward hope: False only if no play by anyone could keep the seat from its debts."""
    player = state.players[seat]
    moves = _decisions_left(state, seat, Phase.MOVE, moving.ROUNDS)
    if _moves_to_finish(state, seat) <= moves:
        return True
    hope = player.cash + _INCOME_WORTH * player.income - player.ledger.expenses
    if _decisions_left(state, seat, Phase.SHARES, 1):
        hope += (MOST_SHARES - player.shares) * (SHARE_PRICE - 1)
    if state.auction and seat in state.auction.dropped:
        hope -= state.auction.price(seat)
    if _decisions_left(state, seat, Phase.BUILD, 1):
        builds = build.builds_left(state) if seat == state.due else build.BUILDS_PER_TURN
        hope += builds * _BEST_BUILD
    return hope + _best_from_moving(state, seat, moves) >= 0


def _best_from_moving(state: State, seat: int, moves: int) -> int:
    player = state.players[seat]
    may_choose_action = _decisions_left(state, seat, Phase.ACTIONS, 1)
    fee = 0 if may_choose_action else moving.fee(player)
    if player.cash < fee:
        return 0
    if state.phase is Phase.MOVE and moves == 1:
        routes = (move.route for move in moving.deliveries(replace(state, queue=(seat,))))
        return max((_INCOME_WORTH * (len(route) - 1) - fee for route in routes), default=0)
    links = player.engine + player.oxygen + may_choose_action
    delivering_twice = moves * (_INCOME_WORTH * links - fee)
    improving_first = _INCOME_WORTH * (links + 1) - fee - 1
    return max(delivering_twice, improving_first) if moves else 0


def _moves_to_finish(state: State, seat: int) -> int:
    """At the very least."""
    summits = climbers_summited(state.players[seat])
    return 2 * len(Side) - summits - climbers_home(state, seat)


def _decisions_left(state: State, seat: int, phase: Phase, in_all: int) -> int:
    if state.phase is phase:
        return state.queue.count(seat)
    return in_all if _PHASES.index(state.phase) < _PHASES.index(phase) else 0
