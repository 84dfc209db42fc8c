"""Asking about any stored game: the one that was typed, suggested or tapped."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import replace

from bot.club.record.model import games as stored
from bot.club.record.model.games import Summary
from bot.club.record.views import games as view
from bot.table.messages.message import Message, Suggestion, Typing
from bot.table.messages.people import Caller, Stamp
from bot.table.messages.refusals import Refusal
from bot.table.model.visibility import NoSuchGame
from bot.table.table import Table

_LONGEST = 100
_MOST_WORDS = 8
_NUMBER_OR_LABEL = re.compile(rf"#?(\d{{1,9}})(?:{view.SEPARATOR}.*)?")


async def about(
    table: Table,
    caller: Caller,
    which: int | str | None,
    request: Callable[[Table, Caller], Awaitable[Message]],
) -> Message:
    """Make a request that looks back at a game. The answer names it, unless it is the channel's."""
    game = None if which is None else await _other_game(table, caller, which)
    if game is None:
        return await request(table, caller)
    answer = await request(table, replace(caller, stamp=Stamp(game.id)))
    return answer.led_by(view.heading(game))


async def suggestions(table: Table, caller: Caller, typed: Typing) -> list[Suggestion]:
    text = typed.text.strip()
    if view.SEPARATOR in text and (label := _NUMBER_OR_LABEL.fullmatch(text)):
        text = f"#{label[1]}"
    async with table.database.reading() as session:
        games = await stored.fitting(session, caller, _words(text), typed.most)
    return [Suggestion(view.label(game, typed.longest), f"#{game.id}") for game in games]


async def _other_game(table: Table, caller: Caller, which: int | str) -> Summary | None:
    """None for the game that is on the table in the caller's channel."""
    game_id = await _id_meant(table, caller, which) if isinstance(which, str) else which
    async with table.database.reading() as session:
        if await stored.is_on_the_table(session, caller, game_id):
            return None
        if (game := await stored.numbered(session, caller, game_id)) is None:
            raise NoSuchGame
        return game


async def _id_meant(table: Table, caller: Caller, text: str) -> int:
    if len(text) > _LONGEST:
        raise Refusal(f"Name a game in up to {_LONGEST} characters, or pick one as you type.")
    if found := _NUMBER_OR_LABEL.fullmatch(text.strip()):
        return int(found[1])
    async with table.database.reading() as session:
        games = await stored.fitting(session, caller, _words(text), most=2)
    if not games:
        raise NoSuchGame
    if len(games) > 1:
        raise Refusal("More than one game fits that. Pick one as you type, or give its number.")
    return games[0].id


def _words(text: str) -> list[str]:
    return text.replace(",", " ").split()[:_MOST_WORDS]
