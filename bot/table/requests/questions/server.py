"""Answers about all of a server's games."""

from bot.storage.kinds import Status
from bot.table.cooldowns import Effort
from bot.table.messages.message import Message
from bot.table.messages.people import Caller
from bot.table.messages.refusals import DamagedGame
from bot.table.messages.spans import Command, Strong, Where, Words, item
from bot.table.model import finding
from bot.table.table import Table
from bot.table.views.server import career, progress, to_the_prompt
from engine.text import counted

_PEOPLE_SHOWN = 12


async def my_games(table: Table, caller: Caller) -> Message:
    async with table.database.reading() as session:
        games = await finding.games_of(session, caller.server, caller.person)
    if not games:
        new = Command("game new")
        return Message(("You are in no games on this server. Start one with ", new, "."))
    return Message([item(Where(g.channel), ": ", await _stage(table, g.id, caller)) for g in games])


async def stats(table: Table, caller: Caller) -> Message:
    table.spend(caller, Effort.RECORD)
    async with table.database.reading() as session:
        games = await finding.count_games(session, caller.server)
        careers = await finding.careers(session, caller.server)
    ranked = sorted(
        careers, key=lambda p: (-careers[p].wins, -careers[p].summits, -careers[p].games)
    )
    shown = (p for place, p in enumerate(ranked) if place < _PEOPLE_SHOWN or p == caller.person)
    over, running = counted(games.get(Status.OVER, 0), "game"), games.get(Status.RUNNING, 0)
    heading = Strong("This server"), f" has played {over}, with {running} under way."
    return Message((heading, [career(person, careers[person]) for person in shown]))


async def _stage(table: Table, game_id: int, caller: Caller) -> Words:
    try:
        game = await table.game(game_id)
    except DamagedGame:
        return "damaged"
    return progress(game, caller.person), ".", to_the_prompt(game)
