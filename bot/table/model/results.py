"""How a game ended, in columns that can be read without opening it."""

from datetime import datetime

from sqlmodel import col, select
from sqlmodel.ext.asyncio.session import AsyncSession

from bot.storage.kinds import Decider, StepKind
from bot.storage.models import GameRow, SeatRow, StepRow
from engine import Ending, State, standings


class Results:
    def __init__(self, game: GameRow, seats: list[SeatRow], now: datetime) -> None:
        self._game, self._seats, self._now = game, seats, now

    def note(self, state: State) -> None:
        """Of any new position, since an undo may have taken the ending back."""
        ranked = {each.seat: each for each in standings(state)} if state.result else {}
        self._game.ended_at = self._now if state.result else None
        self._game.ending = None
        for number, row in enumerate(self._seats):
            row.won = state.result is not None and state.result.winner == number
            row.summits = row.place = row.score = None
            row.is_rated = False
            if standing := ranked.get(number):
                row.summits, row.place = standing.summited, standing.place
                row.score = standing.score.total

    async def complete(self, session: AsyncSession, state: State | None) -> None:
        """Once its steps are saved. It also serves for an import, or an earlier release's game."""
        game = self._game
        if state is None or game.ending:
            return
        game.had_hints = game.had_hints or game.hints or game.is_guided
        if not state.result:
            return
        self.note(state)
        last_step = select(StepRow.at).filter_by(game_id=game.id, revision=game.revision)
        game.ended_at = (await session.exec(last_step)).one()
        game.ending = state.result.ending.value
        if not (game.had_hints or game.past or state.result.ending is Ending.CALLED_OFF):
            await self._choose_seats_to_rate(session, state)

    async def _choose_seats_to_rate(self, session: AsyncSession, state: State) -> None:
        """None if a computer took part, and otherwise those that only one person has played."""
        movers = select(StepRow.decider, StepRow.seat, StepRow.person).where(
            StepRow.game_id == self._game.id,
            StepRow.kind == StepKind.MOVE,
            col(StepRow.decider).in_([Decider.PLAYER, Decider.PLAN, Decider.COMPUTER]),
        )
        moves = (await session.exec(movers.distinct())).all()
        seats = self._seats
        has_moved = any(decider is Decider.COMPUTER for decider, _, _ in moves)
        if has_moved or any(seats[number].computer for number in state.order):
            return
        for number, row in enumerate(seats):
            players = {person for _, seat, person in moves if seat == number}
            row.is_rated = row.person is not None and players <= {row.person}
