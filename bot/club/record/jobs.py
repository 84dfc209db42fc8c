"""Working out the results of games that ended under an earlier release."""

from contextlib import suppress

from bot.club.club import Club
from bot.club.duty import Duty
from bot.club.record.model import results
from bot.table.messages.refusals import Refusal


def duties(club: Club) -> list[Duty]:
    earlier = _EarlierResults(club)
    return [Duty(earlier.complete, earlier.servers)]


class _EarlierResults:
    def __init__(self, club: Club) -> None:
        self._table, self._places = club.table, club.places
        self._done: set[int] = set()
        """So that a server's damaged games are tried only once."""

    async def servers(self) -> list[int]:
        async with self._table.database.reading() as session:
            found = await results.servers_with_incomplete_results(session, self._places.front)
        return [each for each in found if self._places.serves(each) and each not in self._done]

    async def complete(self, server: int) -> None:
        """One game to a transaction, so that it holds up no move and a kill loses nothing."""
        database = self._table.database
        async with database.reading() as session:
            games = await results.with_incomplete_results(session, server)
        for game_id in games:
            with suppress(Refusal):  # It is damaged, which has been logged, or has been erased.
                async with self._table.open(game_id) as game:
                    await game.results.complete(game.session, game.position)
                    await database.commit(game.session)
        self._done.add(server)
