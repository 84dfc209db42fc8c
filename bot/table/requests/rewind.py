"""A moderator's undo and redo. Both add a step that restores an earlier position."""

import re
from typing import NamedTuple

from bot.storage.models import Decider, Pause, Status, StepKind, StepRow
from bot.table.autopilot import plans_in
from bot.table.game import Game
from bot.table.history import draws_of
from bot.table.messages import (
    MENU_SIZE,
    Button,
    Caller,
    Message,
    Option,
    Refusal,
    Tone,
    require_moderator,
)
from bot.table.news import News
from bot.table.requests.log import retold
from bot.table.story import Moment
from bot.table.table import Table
from bot.table.wording.text import matches, unescape
from engine.text import counted

_MOST_MOVES_SHOWN = 8


class Rewind(NamedTuple):
    """What restoring a step does to the line of play."""

    target: int
    going: list[StepRow]
    returning: list[StepRow]

    @property
    def chance_was_seen(self) -> bool:
        return any(map(draws_of, self.going))


async def preview_undo(
    table: Table, caller: Caller, moves: int | None = None, to: str | None = None
) -> Message:
    async with table.look(caller) as game:
        _require_rewindable(game, caller)
        rewind = await _rewind_to(game, await _undo_target(game, moves, to))
    return _preview(game, rewind, Button("Undo", f"undo-to {rewind.target}", Tone.DANGER))


async def undo(table: Table, caller: Caller, target: int) -> Message:
    async with table.open(caller) as game:
        _require_rewindable(game, caller)
        rewind = await _rewind_to(game, await _undo_target(game, None, str(target)))
        await _announce(game, caller, StepKind.UNDO, rewind)
    return Message(f"Undid {counted(len(rewind.going), 'move')}. `/admin redo` reverses that.")


async def redo(table: Table, caller: Caller) -> Message:
    """Reverse the latest undo. It asks first only if moves made since then would go."""
    async with table.open(caller) as game:
        _require_rewindable(game, caller)
        undone = await game.history.latest_undo()
        if undone is None or undone.parent is None:
            raise Refusal("There is no undo to reverse. `/admin undo` takes moves back.")
        rewind = await _rewind_to(game, undone.parent)
        if rewind.going and not caller.is_sure:
            return _preview(game, rewind, Button("Redo", "sure redo", Tone.DANGER))
        await _announce(game, caller, StepKind.REDO, rewind)
    return Message(f"Brought back {counted(len(rewind.returning), 'move')}.")


async def undo_points(table: Table, caller: Caller, typed: str) -> list[Option]:
    options = []
    async with table.look(caller) as game:
        _require_rewindable(game, caller)
        async for step in game.history.each_step((await game.history.line())[-2::-1]):
            label = f"After #{step.revision}: {unescape(retold(game, step)[0])}"
            if matches(typed, label):
                options.append(Option(label, str(step.revision)))
            if len(options) == MENU_SIZE:
                break
    return options


async def _rewind_to(game: Game, target: int) -> Rewind:
    old, new = set(await game.history.line()), set(await game.history.line(target))
    going = await game.history.steps(sorted(old - new))
    return Rewind(target, going, await game.history.steps(sorted(new - old)))


async def go_back_to(
    game: Game, kind: StepKind, decider: Decider, user_id: int, target: int
) -> None:
    state = await game.history.state_at(Moment(target))
    if game.state.result and not state.result:
        game.story.say("The old dice secret is known, so the game goes on with a new one.")
        game.report(News.REOPENED)
        game.draw_secret()
    game.add_step(kind, decider, user_id, state)
    game.row.head = target
    game.row.attended_turn = state.turn
    for plan in await plans_in(game):
        plan.problem = None  # Its cause may just have been taken back.
    game.ask_afresh(ping=decider is Decider.MODERATOR)
    if state.result:
        game.story.say(game.narrator.outcome(state.result))
        game.announce_ending()
    else:
        game.story.show("restored", Moment(game.row.revision), highlight=False)


def _require_rewindable(game: Game, caller: Caller) -> None:
    require_moderator(caller)
    if game.row.status is Status.LOBBY:
        raise Refusal(
            "The game here has not started, so it has no moves to take back. "
            "An earlier game cannot be reopened while a newer one holds the channel."
        )


async def _undo_target(game: Game, moves: int | None, to: str | None) -> int:
    line = await game.history.line()
    if len(line) == 1:
        raise Refusal("No move has been made yet, so there is nothing to undo.")
    if moves is not None and to is not None:
        raise Refusal("Give either a number of moves or a point to go back to, not both.")
    if to is not None:
        number = re.match(r"(?:After )?#?([0-9]{1,9})\b", to.strip())
        if not number or int(number[1]) not in line[:-1]:
            raise Refusal("Pick an earlier point from the list, or give its number from `/log`.")
        return int(number[1])
    moves = 1 if moves is None else moves
    if not 1 <= moves < len(line):
        raise Refusal(f"You can undo from 1 to {counted(len(line) - 1, 'move')}.")
    return line[-1 - moves]


def _preview(game: Game, rewind: Rewind, confirm: Button) -> Message:
    lines = _summary(game, rewind, "This would take back", "It would bring back")
    if rewind.chance_was_seen:
        lines.append("⚠️ Players have seen dice or a draw since then.")
    return Message("\n".join(lines), [[confirm, Button("Keep playing", "dismiss")]], game.stamp)


async def _announce(game: Game, caller: Caller, kind: StepKind, rewind: Rewind) -> None:
    moderator = f"⏪ {caller.as_moderator}"
    for line in _summary(game, rewind, f"{moderator} takes back", f"{moderator} brings back"):
        game.story.say(line)
    if rewind.chance_was_seen:
        game.story.say("⚠️ Dice or a draw had been seen in those moves.")
    for plan in await plans_in(game):
        plan.suspended = True
    game.story.say("-# Any plans are on hold until their owners confirm them in `/plan`.")
    for news, steps in ((News.MOVES_UNDONE, rewind.going), (News.MOVES_REDONE, rewind.returning)):
        game.report(news, *(game.seats[s.seat].user_id for s in steps if s.seat is not None))
    await go_back_to(game, kind, Decider.MODERATOR, caller.user_id, rewind.target)
    _hold_computers(game, kind)


def _hold_computers(game: Game, kind: StepKind) -> None:
    if game.row.pause is not Pause.MODERATOR:
        due = game.state.due
        game.row.pause = None
        if kind is StepKind.UNDO and due is not None and game.seats[due].computer:
            game.stall(Pause.UNDONE)


def _summary(game: Game, rewind: Rewind, taking: str, bringing: str) -> list[str]:
    lines = []
    for lead, steps in ((taking, rewind.going), (bringing, rewind.returning)):
        if steps:
            lines.append(f"{lead} {counted(len(steps), 'move')}:")
            lines += (f"- {retold(game, step)[0]}" for step in steps[:_MOST_MOVES_SHOWN])
        if len(steps) > _MOST_MOVES_SHOWN:
            lines.append(f"- …and the {len(steps) - _MOST_MOVES_SHOWN} after those")
    return lines
