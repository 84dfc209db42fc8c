"""One person's games, across a server."""

from functools import partial

from bot.table.messages.message import Message
from bot.table.messages.people import Caller
from bot.table.messages.refusals import DamagedGame
from bot.table.messages.spans import Command, Where, Words, item
from bot.table.model import finding
from bot.table.table import Table
from bot.table.views.server import progress, to_the_prompt


async def my_games(table: Table, caller: Caller) -> Message:
    async with table.database.reading() as session:
        games = await finding.games_of(session, caller.server, caller.person)
    sees = partial(caller.sight().sees, is_private=None, is_player=True)
    games = [game for game in games if sees(game.channel.id, game.top_channel_id)]
    if not games:
        new = Command("game new")
        return Message(("You are in no games on this server. Start one with ", new, "."))
    return Message([item(Where(g.channel), ": ", await _stage(table, g.id, caller)) for g in games])


async def _stage(table: Table, game_id: int, caller: Caller) -> Words:
    try:
        game = await table.game(game_id)
    except DamagedGame:
        return "damaged"
    return progress(game, caller.person), ".", to_the_prompt(game)
