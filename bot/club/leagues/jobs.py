"""Keeping each running league going."""

from bot.club.club import Club
from bot.club.duty import Duty
from bot.club.leagues import model, rounds
from bot.storage.kinds import Status
from bot.table.model.game import Game

LEAGUES = "leagues"


def duties(club: Club) -> list[Duty]:
    async def running() -> list[model.Listed]:
        async with club.table.database.reading() as session:
            return await model.running_leagues(session, club.places.front)

    async def advance_leagues(server: int) -> None:
        for league in reversed(await running()):  # The oldest has first call on room for games.
            if league.server == server:
                await rounds.advance(club, league.id)

    async def servers() -> set[int]:
        return {league.server for league in await running() if club.places.serves(league.server)}

    return [Duty(advance_leagues, servers, _server_if_ended, LEAGUES)]


def _server_if_ended(game: Game) -> int | None:
    """Any ending may complete a round, or make room for a table that is waiting."""
    return game.server if game.status in (Status.OVER, Status.CANCELLED) else None
