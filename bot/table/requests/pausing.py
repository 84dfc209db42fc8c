"""Stopping the clock, and starting it again."""

from bot.storage.models import Pause
from bot.table.game import Game
from bot.table.messages import Caller, Message, Refusal, require_moderator
from bot.table.news import News
from bot.table.table import Table


async def pause(table: Table, caller: Caller) -> Message:
    require_moderator(caller)
    async with table.open(caller) as game:
        game.require_running()
        if game.row.pause is Pause.MODERATOR:
            raise Refusal("The game is already paused. `/admin resume` starts it again.")
        game.row.pause = Pause.MODERATOR
        game.story.say(f"⏸️ {caller.as_moderator} pauses the game.")
        game.report(News.PAUSED)
    return Message("✓ Paused: no moves, plans, reminders or deadlines until `/admin resume`.")


async def resume(table: Table, caller: Caller) -> Message:
    async with table.open(caller) as game:
        return lift_pause(game, caller)


def lift_pause(game: Game, caller: Caller) -> Message:
    """A pause that no moderator asked for can be lifted by any player."""
    game.require_running()
    if not (game.is_stalled and caller.user_id in game.people_playing):
        require_moderator(caller)
    if game.row.pause is None:
        raise Refusal("The game is not paused. `/status` shows whose turn it is.")
    game.row.attended_turn = max(game.row.attended_turn, game.state.turn - 1)
    game.story.say(f"▶️ {caller.who} resumes the game.")
    game.unpause()
    return Message("✓ The game goes on.")


async def resume_by_moderator(table: Table, caller: Caller) -> Message:
    require_moderator(caller)
    return await resume(table, caller)
