"""Letting computer players take their turns."""

from contextlib import suppress

from bot.storage.models import Decider
from bot.table.game import Game
from bot.table.table import DamagedGame, Table
from engine import Phase, apply
from engine.actions import Move
from engine.computer import Level


class Computers:
    def __init__(self, table: Table) -> None:
        self._table = table

    async def take_turns(self, game_id: int) -> None:
        with suppress(DamagedGame):
            await self._play_a_run(game_id)

    async def _play_a_run(self, game_id: int) -> None:
        """Think outside any transaction, then commit the whole run of moves as one telling."""
        async with self._table.look(game_id) as seen:
            pass
        if not seen.row.computer_due:
            return
        run = await self._think(seen)
        async with self._table.open(game_id) as game:
            if game.row.computer_due and _situation(game) == _situation(seen):
                for move in run:
                    game.act(game.state.due, move, Decider.COMPUTER)

    async def _think(self, game: Game) -> list[Move]:
        """The moves up to the next person's, or to the next turn's auction."""
        state, first_turn, run = game.state, game.state.turn, []
        while state.due is not None and (state.turn == first_turn or state.phase is Phase.SHARES):
            if (level := game.seats[state.due].computer) is None:
                break
            advice = await self._table.thinker.advise(
                game.row.guild_id, state, Level(level), game.public_seed
            )
            run.append(advice.move)
            state, _ = apply(state, state.due, advice.move, game.chance())
        return run


def _situation(game: Game) -> object:
    return game.row.revision, [seat.computer for seat in game.seats]
