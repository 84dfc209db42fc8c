"""The line of play, told again a page at a time."""

from math import ceil

from bot.storage.models import StepRow
from bot.table.game import ASIDES, Game
from bot.table.history import events_of
from bot.table.messages import Button, Caller, Message, Refusal, Stamp
from bot.table.table import Table

STEPS_PER_PAGE = 10


async def log(table: Table, caller: Caller, page: int | None = None) -> Message:
    """The latest page, unless one is named."""
    async with table.look(caller) as game:
        if game.position is None:
            raise Refusal("Nothing has happened yet. The log begins with `/game start`.")
        line = await game.history.line()
        last = ceil(len(line) / STEPS_PER_PAGE)
        page = last if page is None else page
        if not 1 <= page <= last:
            raise Refusal(f"The log has pages 1 to {last}.")
        # Pages are counted back from the latest move, so that the latest page is a full one.
        end = len(line) - (last - page) * STEPS_PER_PAGE
        steps = await game.history.steps(line[max(end - STEPS_PER_PAGE, 0) : end])
    entries = (f"`#{step.revision}` " + "\n".join(retold(game, step)) for step in steps)
    buttons = [
        Button("First", "log 1", enabled=page > 1),
        Button("Earlier", f"log {page - 1}", enabled=page > 1),
        Button("Later", f"log {page + 1}", enabled=page < last),
        Button("Latest", f"log {last}", enabled=page < last),
    ]
    text = "\n".join([f"**The log**, page {page} of {last}", *entries])
    return Message(text, [buttons], Stamp(game.row.id))


def retold(game: Game, step: StepRow) -> list[str]:
    """A step's own line first, then whatever followed from it."""
    return game.narrator.lines(events_of(step), ASIDES.get(step.decider, ""))
