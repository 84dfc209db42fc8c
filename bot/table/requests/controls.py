"""What each button and menu does. A control's command is one of these verbs and an argument.

Controls outlive the process that posted them, so a verb keeps its meaning for good.
"""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import TypeAlias

from bot.table.messages import Button, Caller, Message, NotYourTurn, OutOfDate, Stamp
from bot.table.requests import (
    agreeing,
    lobby,
    log,
    pausing,
    planning,
    play,
    privacy,
    questions,
    rewind,
    rulebook,
    seating,
    taking_back,
    tracklaying,
)
from bot.table.requests.help import help_
from bot.table.table import Table
from bot.table.wording.keypads import MENUS_PER_PAGE, all_choices, in_groups
from bot.table.wording.prompts import prompt, side_buttons
from engine import Side
from render import SeatColour

Handler: TypeAlias = Callable[[Table, Caller, str], Awaitable[Message]]


async def press(table: Table, caller: Caller, command: str) -> Message:
    verb, _, argument = command.partition(" ")
    if verb == "sure":
        return await press(table, replace(caller, is_sure=True), argument)
    if verb in _OF_NO_GAME:
        caller = replace(caller, stamp=None)
    elif verb in _TIMELESS:
        stamp = caller.stamp and Stamp(caller.stamp.game)
        caller = replace(caller, stamp=stamp)
    try:
        if handler := {**_OF_NO_GAME, **_TIMELESS, **_OF_THE_MOMENT}.get(verb):
            return await handler(table, caller, argument)
        raise OutOfDate("That control no longer works.")
    except (OutOfDate, NotYourTurn) as refusal:
        return await _what_is_current(table, replace(caller, stamp=None), refusal)


async def _what_is_current(table: Table, caller: Caller, refusal: Exception) -> Message:
    async with table.look(caller) as game:
        pass
    is_theirs = game.position is None or game.seat_of(caller.user_id) == game.state.due
    asking = partial(prompt, game, ping=False)
    if is_theirs and (current := await table.thinker.search(caller.guild_id, asking)):
        return replace(current, text=f"{refusal}\n{current.text}")
    text = str(refusal)
    if isinstance(refusal, OutOfDate):
        text += f"\n{questions.headline(game)}"
    return Message(text, [side_buttons(game)], game.stamp)


async def _more_choices(table: Table, caller: Caller, page: str) -> Message:
    async with table.look(caller) as game:
        play.require_turn(game, caller)
    menus = await table.thinker.search(caller.guild_id, all_choices, game.state)
    pages = list(in_groups(menus, MENUS_PER_PAGE))
    number = int(page)
    turning = [
        Button("Earlier", f"more {number - 1}", enabled=number > 1),
        Button("Later", f"more {number + 1}", enabled=number < len(pages)),
    ]
    text = f"All your choices, page {number} of {len(pages)}."
    return Message(text, [*pages[number - 1], turning], game.stamp)


async def _dismiss(table: Table, caller: Caller, _: str) -> Message:
    return Message("All right, nothing changed.")


def _plain(request: Callable[[Table, Caller], Awaitable[Message]]) -> Handler:
    return lambda table, caller, _: request(table, caller)


_OF_NO_GAME: Mapping[str, Handler] = {
    "dismiss": _dismiss,
    "help": _plain(help_),
    "rules": rulebook.rules,
    "erase-me": _plain(privacy.erase_caller),
}
"""These work whatever game the channel has now."""

_TIMELESS: Mapping[str, Handler] = {
    "log": lambda table, caller, page: log.log(table, caller, int(page)),
    "board": lambda table, caller, side: questions.board(
        table, caller, Side(side) if side else None
    ),
    "join": lambda table, caller, colour: lobby.join(
        table, caller, SeatColour(colour) if colour else None
    ),
    "add-computer": lambda table, caller, seats: lobby.add_computer(
        table, caller, seats_seen=int(seats)
    ),
    "remove-computer": lambda table, caller, seats: lobby.remove_computer(
        table, caller, int(seats)
    ),
    "plan": planning.amend,
    "take-back": lambda table, caller, step: taking_back.take_back(table, caller, int(step)),
    "ballot": _plain(agreeing.ballot),
    "vote": agreeing.vote,
    "resume": _plain(pausing.resume),
    "resign": _plain(seating.resign),
    "leave": _plain(lobby.leave),
    "start": _plain(lobby.start),
}
"""These work at any point in the game that they were made for."""

_OF_THE_MOMENT: Mapping[str, Handler] = {
    "play": play.play,
    "move-for": seating.move_for,
    "hint": _plain(questions.hint),
    "more": _more_choices,
    "way": tracklaying.preview_way,
    "steer": tracklaying.steer,
    "build-way": tracklaying.build_way,
    "build-steps": tracklaying.build_steps,
    "undo-to": lambda table, caller, target: rewind.undo(table, caller, int(target)),
    "redo": _plain(rewind.redo),
}
"""These work only in the position that they were made for."""
