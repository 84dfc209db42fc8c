"""How a game ended, in columns that can be read without opening it."""

from datetime import datetime

from bot.storage.models import GameRow, SeatRow
from engine import State, standings


class Results:
    def __init__(self, game: GameRow, seats: list[SeatRow], now: datetime) -> None:
        self._game, self._seats, self._now = game, seats, now

    def note(self, state: State) -> None:
        """Of any new position, since an undo may have taken the ending back."""
        ranked = {each.seat: each for each in standings(state)} if state.result else {}
        self._game.ended_at = self._now if state.result else None
        for number, row in enumerate(self._seats):
            row.won = state.result is not None and state.result.winner == number
            row.summits = row.place = row.score = None
            if standing := ranked.get(number):
                row.summits, row.place = standing.summited, standing.place
                row.score = standing.score.total
