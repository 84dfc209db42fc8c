"""Listing a server's games, and joining one from the list."""

from dataclasses import replace
from math import ceil

from bot.club.record.controls import Stage
from bot.club.record.model import games as stored
from bot.club.record.views import games as view
from bot.storage.kinds import Status
from bot.table.cooldowns import Effort
from bot.table.messages.message import Message
from bot.table.messages.people import Caller, Stamp
from bot.table.messages.refusals import Refusal
from bot.table.messages.spans import Command
from bot.table.requests.games import lobby
from bot.table.table import Table

PAGE = 5


async def games(table: Table, caller: Caller, stage: Stage | None = None, page: int = 1) -> Message:
    """Without a stage, the first that has any games. A page past the end shows the last."""
    table.spend(caller, Effort.LIST)
    now = table.clock()
    async with table.database.reading() as session:
        counts = await stored.count_by_stage(session, caller, now)
        stage = stage or next(filter(counts.get, Stage), Stage.OPEN)
        last = max(ceil(counts[stage] / PAGE), 1)
        page = min(page, last)
        listed = await stored.at_stage(session, caller, now, stage, (page - 1) * PAGE, PAGE)
    return view.page_of_games(listed, caller.person, counts, stage, page, last)


async def join(table: Table, caller: Caller, game_id: int) -> Message:
    async with table.database.reading() as session:
        game = await stored.numbered(session, caller, game_id)
    if game is None or game.status is not Status.LOBBY or game.pause:
        raise Refusal("That game is no longer open. ", Command("games"), " lists those that are.")
    there = replace(
        caller, channel=game.channel, top_channel_id=None, is_private=None, stamp=Stamp(game.id)
    )
    return view.joined_game(await lobby.join(table, there), game)
