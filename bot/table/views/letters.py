"""How a game stands, for somebody who reads no channel."""

from bot.storage.kinds import Status
from bot.table.messages import controls
from bot.table.messages.message import Button, Message
from bot.table.messages.people import Person
from bot.table.model.game import Game
from bot.table.views.prompts import prompt, side_buttons
from bot.table.views.status import headline


def position_for(game: Game, person: Person) -> Message:
    """It searches the position, so keep it off the event loop."""
    is_theirs = game.status is Status.LOBBY or game.due_person == person or game.is_stalled
    if is_theirs and (asked := prompt(game)):
        return Message(asked.words, asked.controls, game.stamp)
    if game.status is Status.RUNNING:
        return Message(headline(game), [side_buttons(game)], game.stamp)
    looking_back = [Button("Every move", controls.ShowLog(1))] if game.position else []
    return Message((), [looking_back], game.stamp)
