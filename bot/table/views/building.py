"""Previews of track that is yet to be built, with the controls that steer and confirm it."""

from collections.abc import Sequence

from bot.table.messages.controls import BuildSteps, BuildWay, Dismiss, ShowWay, Steer
from bot.table.messages.message import Button, Message, Row, Tone
from bot.table.messages.spans import Name, Strong, Words, note
from bot.table.views.carrying import openings
from bot.table.views.choices import starts
from bot.table.views.money import shortfall
from bot.table.views.scenes import Scene, close_up
from engine import Draft, Hex, State, rehearse, spare_cash
from engine.actions import Build
from engine.notation import describe
from render import SeatLabel

_ARROWS = ({5: "↖", 0: "↑", 1: "↗"}, {4: "↙", 3: "↓", 2: "↘"})
_CANCEL = Button("Cancel", Dismiss())


def way_preview(state: State, names: Sequence[Name], shown: ShowWay, ways: list[Build]) -> Message:
    one, other, number = shown.one, shown.other, shown.number
    following = ShowWay(one, other, (number + 1) % len(ways))
    buttons = [
        Button("Build it", BuildWay(one, other, number), Tone.MAIN),
        Button("Another way round", following, enabled=len(ways) > 1),
        _CANCEL,
    ]
    words = _effects(state, names, ways[number]), note(f"Way {number + 1} of {len(ways)}.")
    return Message(words, [buttons])


def steering(
    state: State, names: Sequence[Name], draft: Draft, steps: tuple[Hex | int, ...]
) -> Message:
    """It searches the position, so keep it off the event loop."""
    arrows = [[_arrow(draft, steps, *arrow) for arrow in row.items()] for row in _ARROWS]
    last_row = [
        Button("Back", Steer(steps[:-1]), enabled=len(steps) > 1),
        Button("Done", BuildSteps(steps), Tone.MAIN, enabled=draft.is_legal),
        _CANCEL,
    ]
    can_go_on = any(button.enabled for row in arrows for button in row)
    rows: list[Row] = [*arrows, last_row, starts(draft, steps)]
    return Message(_progress(state, names, draft, can_go_on), rows)


def preview_scene(
    state: State, seats: tuple[SeatLabel, ...], build: Build | None, about: Sequence[Hex]
) -> Scene:
    after = rehearse(state, build).state if build else state
    return close_up("preview", after, seats, seat=state.seat, since=state, about=about)


def _effects(state: State, names: Sequence[Name], build: Build) -> Words:
    after, seat = rehearse(state, build).state, state.seat
    spare = spare_cash(after, seat)
    left = f" That leaves ${spare} to spend." if spare >= 0 else f"\n{shortfall(after, seat)}"
    opens = openings(state, after, names) if after.links != state.links else ()
    return f"{describe(state, build)}.", left, opens


def _arrow(draft: Draft, steps: tuple[Hex | int, ...], edge: int, symbol: str) -> Button:
    board = draft.state.board
    ahead = board.grid.neighbours[draft.cursor][edge]
    label = f"{symbol} {board.name_of(ahead)}" if ahead else symbol
    return Button(label, Steer((*steps, edge)), enabled=draft.may_head(edge))


def _progress(state: State, names: Sequence[Name], draft: Draft, can_go_on: bool) -> Words:
    here = Strong(draft.state.board.name_of(draft.cursor))
    if draft.is_legal:
        next_step = (
            ("Tap Done, or go on from ", here, ".") if can_go_on else "Tap Done to build it."
        )
        return _effects(state, names, draft.build), "\n", next_step
    if can_go_on:
        return "Which way does the track leave ", here, "?"
    return "That tile needs a second track. Add a second path through the same hex, or go Back."
