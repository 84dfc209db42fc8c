"""Making a move."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from bot.storage.models import Decider, Status
from bot.table.game import Game
from bot.table.messages import Button, Caller, Message, NotYourTurn, Refusal, Tone
from bot.table.table import Table
from bot.table.wording.asking import purse, question
from bot.table.wording.choices import describe
from bot.table.wording.move_codes import code_for, notation_of
from bot.table.wording.text import escape
from engine import IllegalAction, parse_action
from engine.actions import Move, Pass
from engine.outlook import is_ruinous, reveals_chance


async def play(table: Table, caller: Caller, text: str) -> Message:
    """Make the move that a text names, for the caller's own seat."""
    return await make_move(table, caller, lambda game: read_move(game, text))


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
            if not caller.is_sure and is_ruinous(game.state, move):
                return _ask_about_ruin(game, move, command or f"play {code_for(move)}")
            is_final = reveals_chance(game.state, move)
            events = game.act(seat, move, Decider.PLAYER, caller.user_id)
        revision = game.row.revision
    buttons = [Button("Plan ahead", "plan")] if game.row.status is Status.RUNNING else []
    if buttons and not is_final and game.row.revision == revision:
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
    with explaining(game):
        action = parse_action(notation_of(text, game.state), game.state)
    if not isinstance(action, Move):
        raise Refusal(f"That is not a move. Use {question(game.state).commands}.")
    return action


@contextmanager
def explaining(game: Game) -> Iterator[None]:
    """Turn the engine's refusal into one that also says what would work."""
    try:
        yield
    except IllegalAction as illegal:
        commands = question(game.state).commands
        raise Refusal(
            f"{escape(illegal.message)}\n"
            f"-# You can use {commands} now. `/moves` lists your choices, "
            f"and `/rules {illegal.rule}` explains."
        ) from illegal


def _ask_about_dropping(game: Game) -> Message:
    return Message(
        "You have no Turn Order Pass that you can use now. Do you mean to drop out of the auction?"
        "\n-# `/drop` does that too, and `/bid` keeps you in.",
        [[Button("Drop out", "play drop", Tone.DANGER), Button("Not yet", "dismiss")]],
        game.stamp,
        is_question=True,
    )


def _ask_about_ruin(game: Game, move: Move, command: str) -> Message:
    return Message(
        f"{escape(describe(game.state, move))}?\n"
        "⚠️ After that you could not pay this turn's expenses, and "
        "**you would go out of the game**. "
        f"{purse(game.state)}",
        [
            [
                Button("Do it anyway", f"sure {command}", Tone.DANGER),
                Button("Think again", "dismiss"),
            ]
        ],
        game.stamp,
        is_question=True,
    )
