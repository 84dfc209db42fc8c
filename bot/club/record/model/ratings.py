"""Ratings, which are never stored: they follow from a server's results, in the order of ending."""

import asyncio
from collections import defaultdict
from datetime import datetime
from typing import NamedTuple

from cachetools import LRUCache
from openskill.models import PlackettLuce
from sqlmodel.ext.asyncio.session import AsyncSession

from bot.club.record.model import results
from bot.club.record.model.results import Digest, Result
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
    """They are remembered for as long as the results that they followed from stay the same."""

    def __init__(self) -> None:
        self._servers: LRUCache[int, _ServerRatings] = LRUCache(_SERVERS_REMEMBERED)

    async def histories(
        self, database: Database, caller: Caller, person: Person | None = None
    ) -> dict[Person, list[Rating]]:
        """One person's rating, or everyone's, after each of the games that the caller may see.

        So a game that is hidden from them changes nothing that they are shown when it ends.
        """
        server = self._servers.setdefault(caller.server, _ServerRatings(caller.server))
        async with server.lock, database.reading() as session:
            await server.catch_up(session)
            seen = await results.seen_by(session, caller, person)
            return {
                each: [rating for rating in server.histories.get(each, ()) if rating.game in seen]
                for each in ([person] if person else server.histories)
            }


class _ServerRatings:
    def __init__(self, server: int) -> None:
        self.lock = asyncio.Lock()
        self.histories: defaultdict[Person, list[Rating]] = defaultdict(list)
        self._server = server
        self._rated: Digest | None = None

    async def catch_up(self, session: AsyncSession) -> None:
        """Rate the games that have ended since, or all of them if an earlier one has changed."""
        rated, stored = self._rated, await results.digest(session, self._server)
        if rated == stored:
            return
        since = rated.last_ended_at if rated else None
        if since is None or rated != await results.digest(session, self._server, since):
            since = None
            self.histories.clear()
        self._rated = None  # In case this is cut short.
        games = await results.ended_after(session, self._server, since)
        for start in range(0, len(games), _BATCH):
            for result in await results.results_of(session, games[start : start + _BATCH]):
                self._rate(result)
        self._rated = stored

    def _rate(self, result: Result) -> None:
        histories = [self.histories[person] for person in result.places]
        before = [
            [_MODEL.rating(history[-1].mu, history[-1].sigma) if history else _MODEL.rating()]
            for history in histories
        ]
        after = _MODEL.rate(before, ranks=list(map(float, result.places.values())))
        for history, (rating,) in zip(histories, after, strict=True):
            history.append(Rating(result.game, result.ended_at, rating.mu, rating.sigma))
