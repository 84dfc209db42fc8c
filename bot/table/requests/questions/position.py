"""The position as it stands."""

from bot.table.cooldowns import Effort
from bot.table.messages.controls import Hint, ShowBoard, ShowRace
from bot.table.messages.message import Button, Message
from bot.table.messages.people import Caller, Stamp
from bot.table.messages.refusals import Refusal
from bot.table.messages.spans import Command, lines
from bot.table.requests.games import guided
from bot.table.requests.moves.playing import own_turn
from bot.table.table import Table
from bot.table.views import moves as moves_view
from bot.table.views import status as status_view
from bot.table.views.choices import all_choices
from bot.table.views.mountain import cubes_on_cities, cubes_to_come, tiles_in_the_box
from bot.table.views.prompts import lobby
from bot.table.views.scenes import Scene, seat_labels
from engine import Side
from engine.computer import Level


async def board(table: Table, caller: Caller, side: Side | None = None) -> Message:
    table.spend(caller, Effort.PICTURE)
    game = await table.stamped_game(caller)
    views = [Button("Whole board", ShowBoard(), enabled=side is not None)]
    views += (Button(each.title(), ShowBoard(each), enabled=each is not side) for each in Side)
    views.append(Button("Race", ShowRace()))
    scene = Scene("now", game.state, seat_labels(game), side=side)
    picture = await table.workers.draw(caller.server, scene)
    return Message(status_view.headline(game), [views], Stamp(game.id), picture)


async def status(table: Table, caller: Caller) -> Message:
    async with table.look(caller) as game:
        if game.position is None:
            return lobby(game)
        preferences = {person: await game.preferences(person) for person in game.seats.people}
    return status_view.status(game, preferences)


async def moves(table: Table, caller: Caller) -> Message:
    game = await table.game(caller)
    game.require_running()
    words = await table.workers.search(caller.server, moves_view.move_list, game)
    may_have_hint = game.settings.hints and game.due_person == caller.person
    return Message(words, [[Button("Hint", Hint())]] if may_have_hint else [], game.stamp)


async def choices(table: Table, caller: Caller) -> Message:
    game = await own_turn(table, caller)
    menus = await table.workers.search(caller.server, all_choices, game.state, game.seats.names)
    return Message("All your choices", menus, game.stamp)


async def hint(table: Table, caller: Caller) -> Message:
    game = await own_turn(table, caller)
    if not game.settings.hints:
        allowing = Command("game settings", "hints: True")
        raise Refusal("Hints are off in this game. ", allowing, " allows them.")
    # A learner may follow a hint at every decision, and on the short board each costs little.
    table.spend(caller, Effort.PREVIEW if game.learner else Effort.HINT)
    level, seed = guided.HINTS if game.learner else Level.NORMAL, game.timeline.public_seed
    advice = await table.workers.advise(caller.server, game.state, level, seed)
    return moves_view.hint(game, advice)


async def goods(table: Table, caller: Caller) -> Message:
    state = (await table.game(caller)).state
    return Message(lines([*cubes_on_cities(state), *cubes_to_come(state)]))


async def tiles(table: Table, caller: Caller) -> Message:
    return Message(lines(tiles_in_the_box((await table.game(caller)).state)))
