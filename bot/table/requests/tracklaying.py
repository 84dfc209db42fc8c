"""Building without typing: previews of whole links, and steering for any other track."""

from math import dist

from bot.table.cooldowns import Effort
from bot.table.game import Game
from bot.table.messages import Button, Caller, Controls, Message, OutOfDate, Tone
from bot.table.pictures import Scene, seat_labels
from bot.table.requests.play import make_move, require_turn
from bot.table.table import Table
from bot.table.wording.choices import describe
from bot.table.wording.keypads import in_groups, start_menus
from bot.table.wording.text import escape
from engine import Side, State
from engine.actions import Build
from engine.base.hexes import Hex
from engine.rules.build import construct
from engine.steering import Draft
from engine.ways import ways_linking

_ARROWS = {5: "↖", 0: "↑", 1: "↗", 4: "↙", 3: "↓", 2: "↘"}


async def preview_way(table: Table, caller: Caller, argument: str) -> Message:
    """The argument is two cities, and which of the ways between them to show."""
    async with table.look(caller) as game:
        require_turn(game, caller)
    table.spend(caller, Effort.PREVIEW)
    one, other, number = argument.split()
    ways = await table.thinker.search(caller.guild_id, ways_linking, game.state, one, other)
    build, following = ways[int(number)].build, (int(number) + 1) % len(ways)
    buttons = [
        Button("Build it", f"build-way {argument}", Tone.MAIN),
        Button("Another way round", f"way {one} {other} {following}", enabled=len(ways) > 1),
        Button("Cancel", "dismiss"),
    ]
    text = f"{escape(describe(game.state, build))}.\n-# Way {int(number) + 1} of {len(ways)}."
    return await _preview(table, game, text, [buttons], build, near=one)


async def steer(table: Table, caller: Caller, steps: str) -> Message:
    """Each step is a city to start a path from, or an edge to leave by."""
    async with table.look(caller) as game:
        require_turn(game, caller)
    table.spend(caller, Effort.PREVIEW)
    draft = drafted(game.state, steps)
    text, controls = await table.thinker.search(caller.guild_id, _steering, draft, steps)
    build = draft.build if draft.is_legal else None
    return await _preview(table, game, text, controls, build, draft.cursor)


async def build_way(table: Table, caller: Caller, argument: str) -> Message:
    one, other, number = argument.split()
    return await make_move(
        table,
        caller,
        lambda game: ways_linking(game.state, one, other)[int(number)].build,
        f"build-way {argument}",
    )


async def build_steps(table: Table, caller: Caller, steps: str) -> Message:
    return await make_move(
        table,
        caller,
        lambda game: drafted(game.state, steps).build,
        f"build-steps {steps}",
    )


def drafted(state: State, steps: str) -> Draft:
    draft = Draft(state)
    for step in steps.split():
        onward = draft.headed(int(step)) if step.isdecimal() else draft.begun_at(step)
        if onward is None:
            raise OutOfDate("That track cannot be built now.")
        draft = onward
    return draft


def _steering(draft: Draft, steps: str) -> tuple[str, Controls]:
    arrows = [_arrow(draft, steps, edge) for edge in _ARROWS]
    before = steps.rpartition(" ")[0]
    last_row = [
        Button("Back", f"steer {before}", enabled=bool(before)),
        Button("Done", f"build-steps {steps}", Tone.MAIN, enabled=draft.is_legal),
        Button("Cancel", "dismiss"),
    ]
    return _progress(draft), [*in_groups(arrows, 3), last_row, *start_menus(draft, steps)[:2]]


def _arrow(draft: Draft, steps: str, edge: int) -> Button:
    board = draft.state.board
    ahead = board.grid.neighbours[draft.cursor][edge]
    label = f"{_ARROWS[edge]} {board.name_of(ahead) if ahead else ''}".strip()
    return Button(label, f"steer {steps} {edge}", enabled=draft.may_head(edge))


def _progress(draft: Draft) -> str:
    state = draft.state
    here = escape(state.board.name_of(draft.cursor))
    can_go_on = any(map(draft.may_head, _ARROWS))
    if draft.is_legal:
        next_step = f"Tap Done, or go on from **{here}**." if can_go_on else "Tap Done to build it."
        return f"{escape(describe(state, draft.build))}.\n{next_step}"
    if can_go_on:
        return f"Which way does the track leave **{here}**?"
    return "That tile needs a second track. Add a second path through the same hex, or go Back."


async def _preview(
    table: Table, game: Game, text: str, controls: Controls, build: Build | None, near: Hex
) -> Message:
    state = game.state
    after = construct(state, build)[0] if build else state
    scene = Scene("preview", after, seat_labels(game), since=state, side=_side_near(state, near))
    return Message(text, controls, game.stamp, await table.easel.board(game.row.guild_id, scene))


def _side_near(state: State, place: Hex) -> Side:
    places = state.board.grid.places
    return min(state.board.cities, key=lambda city: dist(places[city.hex], places[place])).side
