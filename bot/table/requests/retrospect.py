"""Pictures of a game's past."""

from bot.table.cooldowns import Effort
from bot.table.game import Game
from bot.table.messages import Caller, Message, Refusal
from bot.table.pictures import Scene, seat_labels
from bot.table.table import Table
from engine import Phase, Side
from engine.text import listed


async def earlier_board(
    table: Table, caller: Caller, turn: int | None, phase: Phase | None, side: Side | None
) -> Message:
    """The end of a phase. Without a turn, the latest; without a phase, the turn's last."""
    table.spend(caller, Effort.PICTURE)
    async with table.look(caller) as game:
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
    return Message(f"{scene.caption}.", attachment=await table.easel.board(caller.guild_id, scene))


async def replay(table: Table, caller: Caller) -> Message:
    table.spend(caller, Effort.REPLAY)
    async with table.look(caller) as game:
        seats = seat_labels(game)
        latest = Scene("end" if game.state.result else "now", game.state, seats)
        ends = await game.history.phase_ends()
    shown = (state for state in ends if state.phase in (Phase.CLIMBERS, Phase.BUILD, Phase.MOVE))
    scenes = [Scene(state.phase, state, seats) for state in shown]
    if not scenes:
        raise Refusal(f"There is nothing to replay yet.{_since(game)} Try `/board`.")
    film = await table.easel.replay(caller.guild_id, [*scenes, latest])
    return Message(f"The game so far, up to turn {latest.state.turn}.", attachment=film)


def _since(game: Game) -> str:
    return " This game's history here starts at its import." if game.row.past else ""
