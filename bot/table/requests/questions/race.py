"""How far everyone has to go."""

import asyncio

from bot.storage.kinds import Status
from bot.table.cooldowns import Effort
from bot.table.messages.controls import ShowBoard, ShowSandbox
from bot.table.messages.message import Button, Message
from bot.table.messages.people import Caller, Stamp
from bot.table.messages.spans import Strong
from bot.table.table import Table
from bot.table.views.race import race_report
from bot.table.views.scenes import close_up, seat_labels


async def race(table: Table, caller: Caller) -> Message:
    table.spend(caller, Effort.PICTURE)
    game = await table.stamped_game(caller)
    state, reader = game.state, game.seats.number_of(caller.person)
    seats = sorted(state.order, key=lambda seat: seat != reader)
    climbers = [each.at for seat in seats for each in state.players[seat].climbers if each.at]
    scene = close_up("now", state, seat_labels(game), seat=reader, about=climbers)
    report, picture = await asyncio.gather(
        table.workers.search(caller.server, race_report, state, game.seats.names, reader),
        table.workers.draw(caller.server, scene),
    )
    is_here = game.status is Status.RUNNING and game.channel == caller.channel
    buttons = [Button("Try it", ShowSandbox())] * is_here
    buttons.append(Button("Board", ShowBoard()))
    return Message(
        (Strong(f"The race in turn {state.turn}"), "\n", report), [buttons], Stamp(game.id), picture
    )
