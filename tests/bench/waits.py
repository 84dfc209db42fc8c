"""How often a four-player game waits for somebody, with and without plans."""

from math import ceil
from statistics import mean

from sqlmodel import col, delete

from bot.settings import Settings
from bot.storage.database import Database
from bot.storage.models import PostRow
from bot.table.messages import Caller
from bot.table.requests import lobby
from bot.table.requests.planning import plan
from bot.table.requests.play import play
from bot.table.table import Table
from engine import Phase, notate
from engine.base.finance import MOST_SHARES
from engine.computer import choose

PEOPLE = [Caller(1, 1, user, f"Player {user}", is_sure=True) for user in range(1, 5)]
PREFERENCES = ("sherpa", "oxygen", "resupply", "summit", "turn")
SPENDING_MONEY = 10


async def waits_per_turn(file, seed, *, planning):
    """The mean number of pings in a turn, from turn 2. The computer chooses for the people."""
    async with Database(str(file)) as database:
        table = Table(database, Settings.model_construct())
        await lobby.new(table, PEOPLE[0])
        for person in PEOPLE[1:]:
            await lobby.join(table, person)
        await lobby.start(table, PEOPLE[0], secret=f"waits-{seed}")

        pings = {}
        while not (state := await _state(table)).result:
            pings[state.turn] = pings.get(state.turn, 0) + await _pings_owed(table)
            if planning and state.phase is Phase.MOVE and state.queue.count(state.due) == 1:
                await _plan_next_turn(table, state)
            await play(table, PEOPLE[state.due], notate(choose(state, seed=seed).move))
    return mean(count for turn, count in pings.items() if turn > 1)


async def _plan_next_turn(table, state):
    seat, player = state.due, state.player
    lacking = player.ledger.expenses + SPENDING_MONEY - player.ledger.cash - player.income
    shares = min(max(ceil(lacking / 4), 0), MOST_SHARES - player.shares)
    actions = " ".join(PREFERENCES[seat:] + PREFERENCES[:seat])
    await plan(table, PEOPLE[seat], shares=shares, bid_limit=seat, actions=actions)


async def _state(table):
    async with table.look(PEOPLE[0]) as game:
        return game.state


async def _pings_owed(table):
    async with table.database.writing() as session:
        posts = await session.exec(delete(PostRow).returning(col(PostRow.ping)))
        return any(ping for (ping,) in posts)
