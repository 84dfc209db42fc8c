"""Keeping each running league going."""

from bot.club.club import Club
from bot.club.duty import Duty
from bot.club.leagues import model, rounds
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

    return [Duty(advance_leagues, servers, _server_if_status_changed, LEAGUES)]


def _server_if_status_changed(game: Game) -> int | None:
    """An ending may complete a round or make room for a table, and its undoing reopen a league."""
    return game.server if game.has_new_status else None
