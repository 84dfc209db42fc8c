"""Making a move."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from bot.storage.models import Decider, Status
from bot.table.game import Game
from bot.table.messages import Button, Caller, Message, NotYourTurn, Refusal, Tone
from bot.table.table import Table
from bot.table.wording.asking import purse, question
from bot.table.wording.choices import describe
from bot.table.wording.labels import label_for
from bot.table.wording.move_codes import exact_code, move_named
from bot.table.wording.text import escape
from engine import IllegalAction, State
from engine.actions import Move, Pass
from engine.notation.loose.likely import likely_moves
from engine.notation.loose.reading import is_canonical
from engine.outlook import Danger, danger

_BUTTON_LENGTH = 80

_WARNINGS = {
    Danger.CERTAIN: "After that you could not pay this turn's expenses, and "
    "**you would go out of the game**.",
    Danger.LIKELY: "After that, unless you earn more income this turn, you could not pay "
    "your expenses, and **you would go out of the game**.",
}


class Unclear(Refusal):
    """A text that names no one legal move."""


async def play(table: Table, caller: Caller, text: str) -> Message:
    """Make the move that a text names, for the caller's own seat, or ask which one they meant."""
    if is_canonical(text):
        with suppress(Unclear):
            return await make_move(table, caller, lambda game: read_move(game, text))
    async with table.look(caller) as game:
        require_turn(game, caller)
    meant = await table.thinker.search(caller.guild_id, move_or_question, game.state, text)
    if isinstance(meant, Message):
        return replace(meant, stamp=game.stamp)
    return await make_move(table, replace(caller, stamp=game.stamp), lambda _: meant)


async def make_move(
    table: Table, caller: Caller, intended: Callable[[Game], Move], command: str | None = None
) -> Message:
    """`command` is the control that would make the move again, if its notation will not do."""
    async with table.open(caller) as game:
        seat = require_turn(game, caller)
        move = intended(game)
        if isinstance(move, Pass) and game.state.auction and not game.state.auction.may_pass:
            return _ask_about_dropping(game)
        with explaining(game):
            played = game.attempt(seat, move)
        if not caller.is_sure and (risk := danger(game.state, played.state, played.events)):
            command = command or f"play {exact_code(game.state, move)}"
            return _ask_about_danger(game, move, risk, command)
        events = game.keep(played, Decider.PLAYER, caller.user_id)
        revision = game.row.revision
    buttons = [Button("Plan ahead", "plan")] if game.row.status is Status.RUNNING else []
    if buttons and not played.draws and game.row.revision == revision:
        buttons.insert(0, Button("Undo", f"take-back {revision}"))
    return Message(f"✓ {game.narrator.lines(events)[0]}", [buttons] if buttons else [], game.stamp)


def require_turn(game: Game, caller: Caller) -> int:
    seat = game.require_player(caller)
    game.require_unpaused()
    if seat != game.state.due:
        task = question(game.state).task
        raise NotYourTurn(
            f"It is {game.who(game.state.seat)}'s turn to {task}. "
            "You will be pinged when it is yours."
        )
    return seat


def read_move(game: Game, text: str) -> Move:
    try:
        return move_named(text, game.state)
    except IllegalAction as illegal:
        raise Unclear(_explained(game.state, illegal)) from illegal


@contextmanager
def explaining(game: Game) -> Iterator[None]:
    """Turn the engine's refusal into one that also says what would work."""
    try:
        yield
    except IllegalAction as illegal:
        raise Refusal(_explained(game.state, illegal)) from illegal


def _explained(state: State, illegal: IllegalAction, sequel: str = "") -> str:
    return (
        f"{escape(illegal.message)}{sequel}\n"
        f"-# You can use {question(state).commands} now. `/moves` lists your choices, "
        f"and `/rules {illegal.rule}` explains."
    )


def move_or_question(state: State, text: str, verb: str = "play") -> Move | Message:
    """The question offers the likely moves, as controls with this verb."""
    try:
        return move_named(text, state)
    except IllegalAction as illegal:
        rows = [[_button(state, move, verb)] for move in likely_moves(text, state)]
        which = "this" if len(rows) == 1 else "one of these"
        sequel = f"\nNothing was played. Do you want {which}?"
        return Message(_explained(state, illegal, sequel), rows, is_question=True)


def _button(state: State, move: Move, verb: str) -> Button:
    return Button(
        label_for(state, move, length=_BUTTON_LENGTH), f"{verb} {exact_code(state, move)}"
    )


def _ask_about_dropping(game: Game) -> Message:
    return Message(
        "You have no Turn Order Pass that you can use now. Do you mean to drop out of the auction?"
        "\n-# `/drop` does that too, and `/bid` keeps you in.",
        [[Button("Drop out", "play drop", Tone.DANGER), Button("Not yet", "dismiss")]],
        game.stamp,
        is_question=True,
    )


def _ask_about_danger(game: Game, move: Move, risk: Danger, command: str) -> Message:
    return Message(
        f"{escape(describe(game.state, move))}?\n⚠️ {_WARNINGS[risk]} {purse(game.state)}",
        [
            [
                Button("Do it anyway", f"sure {command}", Tone.DANGER),
                Button("Think again", "dismiss"),
            ]
        ],
        game.stamp,
        is_question=True,
    )
