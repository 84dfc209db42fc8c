"""Ratings, which are never stored: they follow from a server's results, in the order of ending."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from cachetools import LRUCache
from openskill.models import PlackettLuce

from bot.club.record.model import results
from bot.club.record.model.results import Result, Version
from bot.storage.database import Database
from bot.table.messages.people import Caller, Person

FIRST_RATING = 1500
GAMES_TO_SETTLE = 5

_MODEL = PlackettLuce()
_POINTS_PER_MU = 40
_SERVERS_REMEMBERED = 100
_BATCH = 100
"""Between batches of games, the event loop is free for others."""


class Rating(NamedTuple):
    """Somebody's, after one game."""

    game: int
    at: datetime
    mu: float
    sigma: float

    @property
    def points(self) -> int:
        return round(FIRST_RATING + (self.mu - _MODEL.mu) * _POINTS_PER_MU)


class Ratings:
    """Each request compares the stored results with those last rated, and rates what differs."""

    def __init__(self) -> None:
        self._servers: LRUCache[int, _ServerRatings] = LRUCache(_SERVERS_REMEMBERED)

    async def histories(self, database: Database, caller: Caller) -> dict[Person, list[Rating]]:
        """Everyone's rating after each of the games that the caller may see.

        So a game that is hidden from them changes nothing that they are shown when it ends.
        """
        server = self._servers.setdefault(caller.server, _ServerRatings())
        async with server.lock, database.reading() as session:
            games, seen = await results.finished_games(session, caller)
            server.rewind_to_match(games)
            while batch := games[len(server.games) : len(server.games) + _BATCH]:
                server.add(batch, await results.results_of(session, [game for game, *_ in batch]))
            return {
                Person.stored_as(person): [rating for rating in history if rating.game in seen]
                for person, history in server.histories.items()
            }


class _ServerRatings:
    def __init__(self) -> None:
        self.lock = asyncio.Lock()
        self.games: list[Version] = []
        self.histories: defaultdict[str, list[Rating]] = defaultdict(list)

    def rewind_to_match(self, games: Sequence[Version]) -> None:
        """Forget the first game that is no longer as it was rated, and all that came after it."""
        pairs = enumerate(zip(self.games, games, strict=False))
        kept = next((index for index, (old, new) in pairs if old != new), len(games))
        forgotten = {game for game, *_ in self.games[kept:]}
        del self.games[kept:]
        for person, history in list(self.histories.items()):
            while history and history[-1].game in forgotten:
                history.pop()
            if not history:
                del self.histories[person]

    def add(self, games: Sequence[Version], rated: Sequence[Result]) -> None:
        self.games += games
        for game, ended_at, places in rated:
            histories = [self.histories[person] for person in places]
            before = [
                [_MODEL.rating(history[-1].mu, history[-1].sigma) if history else _MODEL.rating()]
                for history in histories
            ]
            after = _MODEL.rate(before, ranks=list(map(float, places.values())))
            for history, (rating,) in zip(histories, after, strict=True):
                history.append(Rating(game, ended_at, rating.mu, rating.sigma))
