"""Letting computer players take their turns."""

import logging
from typing import NamedTuple

from bot.storage.errors import StorageError
from bot.storage.models import Decider
from bot.table.game import Game
from bot.table.messages import DamagedGame
from bot.table.table import Table
from engine import Phase, State, apply
from engine.actions import Move
from engine.computer import Level, cautious_move

log = logging.getLogger(__name__)


class _Decision(NamedTuple):
    move: Move
    after: State
    is_fallback: bool = False


class Computers:
    def __init__(self, table: Table) -> None:
        self._table = table

    async def take_turns(self, game_id: int) -> None:
        try:
            await self._play_a_run(game_id)
        except DamagedGame:
            return
        except StorageError:
            raise
        except Exception:
            log.exception("Game %d: a computer could not move at all", game_id)
            async with self._table.open(game_id) as game:
                if game.row.computer_due:
                    who = game.who(game.state.seat)
                    game.story.say(f"⚠️ {who} could not move, so I have paused the game.")
                    game.stall()

    async def _play_a_run(self, game_id: int) -> None:
        """Think outside any transaction, then commit the whole run of moves as one telling."""
        async with self._table.look(game_id) as seen:
            pass
        if not seen.row.computer_due:
            return
        run = await self._think(seen)
        async with self._table.open(game_id) as game:
            if game.row.computer_due and _situation(game) == _situation(seen):
                for decision in run:
                    seat = game.state.seat
                    if decision.is_fallback:
                        game.story.say(
                            f"⚠️ {game.who(seat)} failed to choose, so it makes a cautious move."
                        )
                    game.act(seat, decision.move, Decider.COMPUTER)

    async def _think(self, game: Game) -> list[_Decision]:
        """The moves up to the next person's, or to the next turn's auction."""
        state, first_turn, run = game.state, game.state.turn, []
        while state.due is not None and (state.turn == first_turn or state.phase is Phase.SHARES):
            if (level := game.seats[state.due].computer) is None:
                break
            run.append(await self._decide(game, state, level))
            state = run[-1].after
        return run

    async def _decide(self, game: Game, state: State, level: str) -> _Decision:
        thinker, row = self._table.thinker, game.row
        try:
            move, _ = await thinker.advise(row.guild_id, state, Level(level), game.public_seed)
            return _Decision(move, apply(state, state.due, move, game.chance())[0])
        except Exception:
            log.exception("Game %d: a computer failed to choose a move", row.id)
            move = cautious_move(state)
            return _Decision(move, apply(state, state.due, move, game.chance())[0], True)


def _situation(game: Game) -> object:
    return game.row.revision, [seat.computer for seat in game.seats]
