"""The message that stays pinned: where a game stands."""

from bot.table.messages.controls import CatchUp, ShowBoard, ShowRace
from bot.table.messages.message import Button, Message
from bot.table.messages.people import Stamp
from bot.table.messages.spans import Item, Strong, When, Words, item, lines
from bot.table.model.game import Game
from bot.table.views.asking import question
from bot.table.views.narration import Narrator
from bot.table.views.results import final_standings
from bot.table.views.server import to_the_prompt
from engine import standings
from engine.text import counted


def pinned(game: Game) -> Message:
    state, title = game.state, game.title or "Everest"
    if state.result:
        heading = Strong(f"{title} · ended in turn {state.turn}")
        outcome = Narrator(game).outcome(state.result)
        return Message(lines([heading, outcome, *final_standings(state, game.seats.names)]))
    heading = Strong(f"{title} · turn {state.turn} · {state.phase} phase")
    players = [
        _player(game, each.seat, each.summited, each.home, each.score.total)
        for each in standings(state)
    ]
    buttons = [
        Button("Catch up", CatchUp()),
        Button("Race", ShowRace()),
        Button("Board", ShowBoard()),
    ]
    words = heading, "\n", _wait(game), to_the_prompt(game), players
    return Message(words, [buttons], Stamp(game.id))


def _wait(game: Game) -> Words:
    due = game.who(game.state.seat), f" to {question(game.state).task}."
    if game.pauses.reason:
        return "⏸️ Paused, then waiting for ", due
    deadline = game.clock.deadline
    return "Waiting for ", due, (" The deadline is ", When(deadline), ".") if deadline else ()


def _player(game: Game, seat: int, summited: int, home: int, score: int) -> Item:
    progress = f"{counted(summited, 'summit')}, {home} home, score {score}"
    facts = "out" if game.state.players[seat].out else progress
    return item(f"{game.seats[seat].colour.emoji} ", game.who(seat), f": {facts}")
