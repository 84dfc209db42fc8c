"""People leaving, being replaced, and being moved for."""

import dataclasses
from typing import NamedTuple

from bot.storage.models import Decider, Status
from bot.table.autopilot import plans_in
from bot.table.game import Game
from bot.table.messages import Button, Caller, Message, Option, Refusal, Tone, require_moderator
from bot.table.news import News
from bot.table.requests.play import explaining, move_or_question
from bot.table.seats import computer_name, hand_over, unseat
from bot.table.table import Table
from bot.table.wording.text import bold, escape, matches, mention, tidy_name
from engine import IllegalAction
from engine.actions import Remove, Resign
from engine.computer import Level
from engine.text import fold, listed, pick


class Newcomer(NamedTuple):
    user_id: int
    name: str
    is_bot: bool = False


async def resign(table: Table, caller: Caller) -> Message:
    async with table.open(caller) as game:
        if game.row.status is Status.LOBBY:
            raise Refusal("The game has not started. You can leave it with `/game leave`.")
        seat = game.require_player(caller)
        if not caller.is_sure:
            buttons = [Button("Resign", "sure resign", Tone.DANGER), Button("Play on", "dismiss")]
            is_last = len(game.state.order) == 2 or game.people_playing == [caller.user_id]
            sequel = "that ends the game" if is_last else "the others play on"
            question = f"Resign? Your climbers leave the mountain, and {sequel}."
            return Message(
                question, [buttons], game.stamp._replace(revision=None), is_question=True
            )
        _leave(game, seat, Resign(), Decider.PLAYER, caller)
    return Message("✓ You have resigned. Thank you for playing.")


async def remove(table: Table, caller: Caller, player: str) -> Message:
    require_moderator(caller)
    async with table.open(caller) as game:
        seat = _seat_named(game, player)
        who = game.who(seat)
        if game.row.status is Status.LOBBY:
            game.story.say(f"{caller.as_moderator} takes {who} out of the game.")
            game.report(News.REMOVED, game.seats[seat].user_id)
            await unseat(game, seat)
            return Message(f"✓ {who} no longer has a seat.")
        game.require_running()
        before = game.row.head
        _leave(game, seat, Remove(), Decider.MODERATOR, caller)
    return Message(f"✓ {who} is out. `/admin undo to: {before}` would reverse that.")


async def replace(
    table: Table, caller: Caller, player: str, newcomer: Newcomer | None, computer: Level | None
) -> Message:
    require_moderator(caller)
    if (newcomer is None) == (computer is None):
        raise Refusal("Name either the person who takes the seat or a computer's level.")
    async with table.open(caller) as game:
        game.require_running()
        number = _seat_named(game, player)
        seat, leaver = game.seats[number], game.who(number)
        if game.state.players[number].out:
            raise Refusal(f"{leaver} is out of the game. `/admin undo` can bring the seat back.")
        if newcomer:
            require_seatable(newcomer, [each.user_id for each in game.seats])
        game.report(News.UNSEATED, seat.user_id)
        if seat.user_id is not None:
            for plan in await plans_in(game, seat.user_id):
                await game.session.delete(plan)
        if newcomer:
            hand_over(seat, newcomer.name, user_id=newcomer.user_id)
        else:
            hand_over(seat, computer_name(game), computer=computer)
        arrival = game.who(number) if newcomer else f"{game.who(number)}, a computer"
        game.story.say(f"{caller.as_moderator} gives {leaver}'s seat to {arrival}.")
        game.report(News.SEATED, seat.user_id)
        if number == game.state.due:
            game.ask_afresh()
    reversal = "`/admin replace` can give it back."
    if game.state.result:
        reversal = "That left no person, so the game ended. "
        reversal += "To reverse it: `/admin undo`, then `/admin replace`."
    return Message(f"✓ {game.who(number)} has the seat. {reversal}")


async def move_for(table: Table, caller: Caller, move: str, player: str | None = None) -> Message:
    """Naming the player guards against the turn passing on while the moderator types."""
    require_moderator(caller)
    async with table.look(caller) as game:
        game.require_running()
    due = game.state.seat
    if player is not None and _seat_named(game, player) != due:
        raise Refusal(f"It is {game.who(due)}'s turn, so you can move only for them.")
    search = table.thinker.search
    meant = await search(caller.guild_id, move_or_question, game.state, move, "move-for")
    if isinstance(meant, Message):
        return dataclasses.replace(meant, stamp=game.stamp)
    async with table.open(dataclasses.replace(caller, stamp=game.stamp)) as game:
        with explaining(game):
            events = game.act(due, meant, Decider.MODERATOR, caller.user_id)
    return Message(f"✓ {game.narrator.lines(events)[0]}")


async def seat_options(table: Table, caller: Caller, typed: str) -> list[Option]:
    require_moderator(caller)
    async with table.look(caller) as game:
        options = [Option(label, label) for label in _seat_labels(game)]
    return [option for option in options if matches(typed, option.label)]


def require_seatable(newcomer: Newcomer, seated: list[int | None]) -> None:
    if newcomer.is_bot:
        raise Refusal("A Discord bot cannot take a seat. Name a person.")
    if newcomer.user_id in seated:
        raise Refusal(f"{bold(tidy_name(newcomer.name))} already has a seat. Name someone else.")


def _leave(game: Game, seat: int, how: Resign | Remove, decider: Decider, caller: Caller) -> None:
    try:
        game.act(seat, how, decider, caller.user_id)
    except IllegalAction as illegal:
        raise Refusal(escape(illegal.message)) from illegal


def _seat_labels(game: Game) -> dict[str, int]:
    return {f"{seat.name} ({seat.colour})": number for number, seat in enumerate(game.seats)}


def _seat_named(game: Game, text: str) -> int:
    """By label, mention, colour or name. Text that fits two players means neither."""
    labels, text = _seat_labels(game), text.strip().replace("<@!", "<@")
    if text in labels:
        return labels[text]
    fitting = [
        label
        for label, seat in zip(labels, game.seats, strict=True)
        if text in (seat.name, mention(seat.user_id or 0))
        or (fold(text) and fold(text) in (seat.colour, fold(seat.name)))
    ]
    if len(fitting) == 1:
        return labels[fitting[0]]
    if fitting:
        raise Refusal(f"That could be {escape(listed(fitting, 'or'))}. Which one?")
    try:
        return pick(text, labels, "a player in this game")
    except IllegalAction:
        raise Refusal(f"Name one player: {escape(listed(labels, 'or'))}.") from None
