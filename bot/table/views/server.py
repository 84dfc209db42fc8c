"""One line for each of a server's games."""

from bot.table.messages.people import Person
from bot.table.messages.spans import Jump, Strong, When, Words
from bot.table.model.game import Game


def progress(game: Game, reader: Person) -> Words:
    if game.position is None:
        return "gathering players"
    if game.state.result:
        return "over"
    if reader not in game.people_playing:
        return "you are out, and the others play on"
    if game.pauses.reason:
        return "paused until a player resumes it" if game.is_stalled else "paused"
    waiting = "waiting for ", game.who(game.state.seat)
    asked = When(game.clock.asked_at or game.clock.waiting_since)
    return Strong("your turn") if game.due_person == reader else waiting, ", asked ", asked


def to_the_prompt(game: Game) -> Words:
    """Each prompt replaces the last, so this is worded as it is shown and never stored."""
    if game.prompt_message_id is None:
        return ()
    return " ", Jump("Go to the prompt", game.server, game.channel, game.prompt_message_id)
