"""Seating people and computers at the heaviest boards."""

from bot.storage.models import Decider, StepKind
from bot.table.requests import lobby
from bot.table.seats import add_computer_seat
from engine.computer import Level
from engine.events import TurnBegan
from tests.bench.sample import PLAYERS, player
from tests.engine.heavy import SECRET


async def seat_people(table, number, state):
    await lobby.new(table, player(number, 0), board=state.board)
    for seat in range(1, PLAYERS):
        await lobby.join(table, player(number, seat))
    await lobby.start(table, player(number, 0), SECRET)
    await put(table, number, state)


async def put(table, number, state):
    async with table.open(player(number, 0)) as game:
        game.row.hints = True
        events = [TurnBegan(state.turn, state.order)]
        game.add_step(StepKind.MOVE, Decider.MODERATOR, None, state, events).action = "pass"
        game.ask_afresh()


async def seat_computers(table, number, board):
    """They play on by themselves."""
    async with table.create(player(number, 0), board) as game:
        game.row.creator_id = None
        for _ in range(PLAYERS):
            add_computer_seat(game, Level.HARD)
        lobby.begin(game, None, f"{SECRET} {number}")
