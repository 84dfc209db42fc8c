"""Building without typing: previews of whole links, and steering for any other track."""

from dataclasses import replace

from bot.table.cooldowns import Effort
from bot.table.messages.controls import BuildSteps, BuildWay, ShowWay
from bot.table.messages.message import Message
from bot.table.messages.people import Caller
from bot.table.messages.refusals import OutOfDate
from bot.table.requests.moves.playing import make_move, own_turn
from bot.table.table import Table
from bot.table.views.building import preview_scene, steering, way_preview
from bot.table.views.scenes import seat_labels
from engine import Draft, Hex, State, ways_between
from engine.actions import Build


async def show_way(table: Table, caller: Caller, way: ShowWay) -> Message:
    game = await own_turn(table, caller)
    table.spend(caller, Effort.PREVIEW)
    ways = await table.workers.search(caller.server, ways_between, game.state, way.one, way.other)
    build = ways[way.number]
    scene = preview_scene(game.state, seat_labels(game), build, about=build.paths[0])
    picture = await table.workers.draw(caller.server, scene)
    message = await table.workers.search(
        caller.server, way_preview, game.state, game.seats.names, way, ways
    )
    return replace(message, stamp=game.stamp, attachment=picture)


async def steer(table: Table, caller: Caller, steps: tuple[Hex | int, ...]) -> Message:
    game = await own_turn(table, caller)
    table.spend(caller, Effort.PREVIEW)
    draft = drafted(game.state, steps)
    message = await table.workers.search(
        caller.server, steering, game.state, game.seats.names, draft, steps
    )
    about = [place for path in draft.paths for place in path]
    scene = preview_scene(
        game.state, seat_labels(game), draft.build if draft.is_legal else None, about
    )
    picture = await table.workers.draw(caller.server, scene)
    return replace(message, stamp=game.stamp, attachment=picture)


async def build_way(table: Table, caller: Caller, way: BuildWay) -> Message:
    def intended(state: State) -> Build:
        return ways_between(state, way.one, way.other)[way.number]

    return await make_move(table, caller, intended, again=way)


async def build_steps(table: Table, caller: Caller, steered: BuildSteps) -> Message:
    return await make_move(table, caller, lambda s: drafted(s, steered.steps).build, again=steered)


def drafted(state: State, steps: tuple[Hex | int, ...]) -> Draft:
    draft = Draft(state)
    for step in steps:
        onward = draft.headed(step) if isinstance(step, int) else draft.begun_at(step)
        if onward is None:
            raise OutOfDate("That track cannot be built now.")
        draft = onward
    return draft
