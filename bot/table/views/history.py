"""Earlier moves, told again: the log, and what an undo takes back."""

from collections.abc import Iterator, Sequence

from bot.table.messages.controls import ShowLog
from bot.table.messages.message import Button, Message
from bot.table.messages.people import Stamp
from bot.table.messages.spans import Code, Span, Strong, Words, item, lines
from bot.table.model.game import Game
from bot.table.model.history import Step
from bot.table.views.narration import Narrator
from engine.text import counted

_MOST_MOVES_SHOWN = 8


def retold(game: Game, step: Step) -> list[tuple[Span, ...]]:
    """A step's own line first, then whatever followed from it."""
    return Narrator(game).lines(step.events, step.decider)


def log_page(game: Game, steps: Sequence[Step], page: int, last: int) -> Message:
    entries = ((Code(f"#{step.revision}"), " ", lines(retold(game, step))) for step in steps)
    buttons = [
        Button("First", ShowLog(1), enabled=page > 1),
        Button("Earlier", ShowLog(page - 1), enabled=page > 1),
        Button("Later", ShowLog(page + 1), enabled=page < last),
        Button("Latest", ShowLog(last), enabled=page < last),
    ]
    heading = Strong("The log"), f", page {page} of {last}"
    return Message(lines([heading, *entries]), [buttons], Stamp(game.id))


def summary(game: Game, lead: Words, steps: Sequence[Step]) -> Iterator[Words]:
    if steps:
        yield lead, f" {counted(len(steps), 'move')}:"
        yield from (item(retold(game, step)[0]) for step in steps[:_MOST_MOVES_SHOWN])
    if len(steps) > _MOST_MOVES_SHOWN:
        yield item(f"…and the {len(steps) - _MOST_MOVES_SHOWN} after those")
