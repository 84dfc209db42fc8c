"""A game's past: its log, and pictures of it."""

from math import ceil

from bot.table.cooldowns import Effort
from bot.table.messages.message import Message
from bot.table.messages.people import Caller
from bot.table.messages.refusals import Refusal
from bot.table.messages.spans import Command
from bot.table.model.game import Game
from bot.table.table import Table
from bot.table.views.history import log_page
from bot.table.views.scenes import Scene, seat_labels
from engine import Phase, Side
from engine.text import listed

STEPS_PER_PAGE = 10


async def log(table: Table, caller: Caller, page: int | None = None) -> Message:
    """The latest page, unless one is named."""
    async with table.look_back(caller) as game:
        if game.position is None:
            start = Command("game start")
            raise Refusal("Nothing has happened yet. The log begins with ", start, ".")
        line = await game.history.line()
        last = ceil(len(line) / STEPS_PER_PAGE)
        page = last if page is None else page
        if not 1 <= page <= last:
            raise Refusal(f"The log has pages 1 to {last}.")
        # Pages are counted back from the latest move, so that the latest page is a full one.
        end = len(line) - (last - page) * STEPS_PER_PAGE
        steps = await game.history.steps(line[max(end - STEPS_PER_PAGE, 0) : end])
    return log_page(game, steps, page, last)


async def earlier_board(
    table: Table, caller: Caller, turn: int | None, phase: Phase | None, side: Side | None
) -> Message:
    """The end of a phase. Without a turn, the latest; without a phase, the turn's last."""
    table.spend(caller, Effort.PICTURE)
    async with table.look_back(caller) as game:
        latest_turn = game.state.turn
        ends = await game.history.phase_ends()
    in_turn = [index for index, state in enumerate(ends) if turn in (None, state.turn)]
    if not in_turn:
        known = f"turns {ends[0].turn} to {ends[-1].turn}" if ends else "nothing yet"
        raise Refusal(f"It is turn {latest_turn}, and I can look back at {known}.{_since(game)}")
    fitting = [index for index in in_turn if phase in (None, ends[index].phase)]
    if not fitting:
        phases = listed(dict.fromkeys(ends[index].phase for index in in_turn), "or")
        raise Refusal(f"That phase has not been played then. Choose {phases}.")
    index = fitting[-1]
    since = ends[index - 1] if index else None
    scene = Scene(ends[index].phase, ends[index], seat_labels(game), since, side)
    return Message(f"{scene.caption}.", attachment=await table.workers.draw(caller.server, scene))


async def replay(table: Table, caller: Caller) -> Message:
    table.spend(caller, Effort.REPLAY)
    async with table.look_back(caller) as game:
        seats = seat_labels(game)
        latest = Scene("end" if game.state.result else "now", game.state, seats)
        ends = await game.history.phase_ends()
    shown = (state for state in ends if state.phase in (Phase.CLIMBERS, Phase.BUILD, Phase.MOVE))
    scenes = [Scene(state.phase, state, seats) for state in shown]
    if not scenes:
        raise Refusal(f"There is nothing to replay yet.{_since(game)} Try ", Command("board"), ".")
    film = await table.workers.animate(caller.server, [*scenes, latest])
    return Message(f"The game so far, up to turn {latest.state.turn}.", attachment=film)


def _since(game: Game) -> str:
    return " This game's history here starts at its import." if game.timeline.is_imported else ""
