"""The one live message of a game: the lobby, or the question for the player who is due."""

from bot.storage.models import Status
from bot.table.asking import purse, question
from bot.table.game import Game
from bot.table.messages import Message
from bot.table.text import mention
from render import SeatColour


def prompt(game: Game, *, ping: bool) -> Message | None:
    if game.row.status is Status.LOBBY:
        return _lobby(game)
    if game.row.status is not Status.RUNNING:
        return None
    state = game.state
    user_id = game.seats[state.seat].user_id
    if user_id is None:
        return None
    task, detail, commands = question(state)
    who = mention(user_id) if ping else game.who(state.seat)
    return Message(
        f"{who}, it is your turn to **{task}**. {detail}\n{purse(state)}\n-# Use {commands}.",
        pings=(user_id,) if ping else (),
    )


def _lobby(game: Game) -> Message:
    seats = (f"{SeatColour(s.colour).emoji} {game.who(n)}" for n, s in enumerate(game.seats))
    return Message(
        f"Players so far: {', '.join(seats)}.\n"
        "-# 2 to 4 can play. Use `/game join`, then `/game start`."
    )
