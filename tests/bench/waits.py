"""How often a four-player game waits for somebody, with and without plans."""

from math import ceil
from statistics import mean

from sqlmodel import col, delete

from bot.storage.database import Database
from bot.storage.models import PostRow
from bot.table.requests.moves.planning import plan
from bot.table.requests.moves.playing import play
from engine import Phase, notate
from engine.base.finance import MOST_SHARES
from engine.computer import choose
from tests.bench.figures import Figure
from tests.bench.sample import open_game, player, state_of, table_on

PREFERENCES = ("sherpa", "oxygen", "resupply", "summit", "turn")
SPENDING_MONEY = 10


async def waits(turns, folder):
    for planning, label, target in ((False, "no plans", None), (True, "plans", 13)):
        games = [
            await waits_per_turn(folder / f"{label}-{seed}.db", seed, planning=planning)
            for seed in range(5)
        ]
        yield Figure(f"waits in a four-player turn, with {label}", mean(games), "pings", target)


async def waits_per_turn(file, seed, *, planning):
    """The mean number of pings in a turn, from turn 2. The computer chooses for the people."""
    async with Database(str(file)) as database:
        table = table_on(database)
        await open_game(table, f"waits-{seed}")
        pings = {}
        while not (state := await state_of(table)).result:
            pings[state.turn] = pings.get(state.turn, 0) + await _pings_owed(table)
            if planning and state.phase is Phase.MOVE and state.queue.count(state.due) == 1:
                await _plan_next_turn(table, state)
            await play(table, player(1, state.due), notate(choose(state, seed=seed).move))
    return mean(count for turn, count in pings.items() if turn > 1)


async def _plan_next_turn(table, state):
    seat, ledger = state.due, state.player.ledger
    lacking = ledger.expenses + SPENDING_MONEY - ledger.cash - ledger.income
    shares = min(max(ceil(lacking / 4), 0), MOST_SHARES - ledger.shares)
    actions = " ".join(PREFERENCES[seat:] + PREFERENCES[:seat])
    await plan(table, player(1, seat), shares=shares, bid_limit=seat, actions=actions)


async def _pings_owed(table):
    async with table.database.writing() as session:
        posts = await session.exec(delete(PostRow).returning(col(PostRow.ping)))
        return any(ping for (ping,) in posts)
