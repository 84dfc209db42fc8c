"""Ending a game before anyone has won it."""

from bot.storage.models import Decider, Status
from bot.table.messages import Caller, DamagedGame, Message, require_moderator
from bot.table.seats import cancel
from bot.table.table import Table
from engine.actions import CallOff


async def end_by_moderator(table: Table, caller: Caller) -> Message:
    require_moderator(caller)
    try:
        async with table.open(caller) as game:
            if game.row.status is Status.LOBBY:
                cancel(game, f"{caller.as_moderator} calls the game off.")
                return Message("The game is off, and the channel is free.")
            game.require_running()
            game.story.say(f"{caller.as_moderator} stops the game.")
            game.act(None, CallOff(), Decider.MODERATOR, caller.user_id)
    except DamagedGame:
        await table.set_aside(caller)
        return Message("The damaged game is set aside, and the channel is free for `/game new`.")
    return Message("The game is over. `/admin undo` would bring it back.")
