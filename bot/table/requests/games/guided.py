"""A first game, which needs no lobby and explains itself as it goes."""

from contextlib import suppress

from bot.table.cooldowns import Effort
from bot.table.messages.message import Message
from bot.table.messages.people import Caller
from bot.table.messages.proposals import GameSettings
from bot.table.messages.refusals import Refusal
from bot.table.messages.spans import Command
from bot.table.model import steps
from bot.table.model.creating import ChannelTaken
from bot.table.table import Table
from bot.table.views.guided import welcome
from engine import shipped_board
from engine.computer import Level

BOARD = "short"
RIVAL = Level.EASY
HINTS = Level.EXPERT
"""A lesser level's would leave cubes where the rival takes them."""


async def learn(table: Table, caller: Caller, secret: str | None = None) -> Message:
    table.spend(caller, Effort.NEW_GAME)
    with suppress(ChannelTaken):
        async with table.create(caller, shipped_board(BOARD)) as game:
            game.seats.add(caller.name, person=caller.person)
            game.seats.add_computer(RIVAL)
            game.make_guided()
            game.set_settings(GameSettings(hints=True))
            game.journal.say(welcome(game))
            steps.begin(game, caller.person, secret)
            await table.save(game)
        return Message("Your guided game has started. Whenever you are unsure, tap Hint.")
    if (await table.game(caller)).learner == caller.person:
        raise Refusal(
            ("Your guided game is already under way here, and ", Command("turn"), " shows where "),
            ("it stands. To start afresh, use ", Command("game end"), " first."),
        )
    raise Refusal(
        ("This channel already has a game. Use ", Command("learn")),
        " in another channel, or start a thread here and use it there.",
    )
