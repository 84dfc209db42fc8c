"""Making a move."""

from collections.abc import Iterator
from contextlib import contextmanager

from bot.storage.models import Decider
from bot.table.asking import question
from bot.table.game import Game
from bot.table.messages import Button, Caller, Message, Refusal, Tone
from bot.table.table import Table
from bot.table.text import escape
from engine import IllegalAction, parse_action
from engine.actions import Move, Pass


async def play(table: Table, caller: Caller, text: str) -> Message:
    """Make the move that a text names, for the caller's own seat."""
    async with table.open(caller) as game:
        seat = require_turn(game, caller)
        move = read_move(game, text)
        if isinstance(move, Pass) and game.state.auction and not game.state.auction.may_pass:
            return _ask_about_dropping(game)
        with explaining(game):
            events = game.act(seat, move, Decider.PLAYER, caller.user_id)
    return Message(f"✓ {game.narrator.lines(events)[0]}")


def require_turn(game: Game, caller: Caller) -> int:
    seat = game.require_player(caller)
    if seat != game.state.due:
        task = question(game.state).task
        raise Refusal(
            f"It is {game.who(game.state.seat)}'s turn to {task}. "
            "You will be pinged when it is yours."
        )
    return seat


def read_move(game: Game, text: str) -> Move:
    with explaining(game):
        action = parse_action(text, game.state)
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
