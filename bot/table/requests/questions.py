"""Answers about the position, for players and spectators alike."""

from collections.abc import AsyncIterator, Iterator

from bot.table.cooldowns import Effort
from bot.table.game import Game
from bot.table.messages import Button, Caller, Message, Refusal, Stamp
from bot.table.pictures import Scene, seat_labels
from bot.table.requests.availability import patience
from bot.table.requests.play import require_turn
from bot.table.table import Table
from bot.table.wording.asking import question
from bot.table.wording.choices import UNLISTED_ROUTES, describe, detour, main_moves, offered
from bot.table.wording.mountain import cities_and_track, cubes_on_cities, cubes_to_come
from bot.table.wording.prompts import prompt
from bot.table.wording.results import final_standings
from bot.table.wording.text import escape, timestamp
from engine import Phase, SecretChance, Side, State, apply
from engine.actions import Move
from engine.base.tiles import left_in_box
from engine.computer import Level
from engine.outlook import is_ruinous
from engine.solvency import is_doomed, is_safe
from engine.text import counted, listed
from render import SeatColour

_MOST_MOVES_LISTED = 20


async def board(table: Table, caller: Caller, side: Side | None = None) -> Message:
    table.spend(caller, Effort.PICTURE)
    async with table.look(caller) as game:
        scene = Scene("now", game.state, seat_labels(game), side=side)
    views = [Button("Whole board", "board", enabled=side is not None)]
    views += (Button(each.title(), f"board {each}", enabled=each is not side) for each in Side)
    return Message(
        headline(game), [views], Stamp(game.row.id), await table.easel.board(caller.guild_id, scene)
    )


async def status(table: Table, caller: Caller) -> Message:
    async with table.look(caller) as game:
        if game.position is None and (lobby := prompt(game, ping=False)):
            return lobby
        absences = [line async for line in _absences(game)]
    state = game.state
    out = [seat for seat, player in enumerate(state.players) if player.out]
    lines = [headline(game), *absences, *(_player(game, seat) for seat in (*state.order, *out))]
    if state.result:
        lines += final_standings(state, game.names)
    return Message("\n".join([*lines, *cities_and_track(state), *cubes_to_come(state)]))


async def moves(table: Table, caller: Caller) -> Message:
    async with table.look(caller) as game:
        game.require_running()
    state = game.state
    task, _, commands = question(state)
    lines = [f"{game.who(state.seat)} is to {task}, with {commands}:"]
    choices = await table.thinker.search(caller.guild_id, list, _choices(state))
    lines += (f"- {escape(choice)}" for choice in choices)
    may_have_hint = game.row.hints and game.row.due_user_id == caller.user_id
    return Message("\n".join(lines), [[Button("Hint", "hint")]] * may_have_hint, game.stamp)


async def hint(table: Table, caller: Caller) -> Message:
    async with table.look(caller) as game:
        require_turn(game, caller)
    if not game.row.hints:
        raise Refusal("Hints are off in this game. `/game settings hints: True` allows them.")
    table.spend(caller, Effort.HINT)
    move, reason = await table.thinker.advise(
        caller.guild_id, game.state, Level.NORMAL, game.public_seed
    )
    lines = [f"💡 {escape(describe(game.state, move))}.", escape(reason)]
    return Message("\n".join([*lines, *_warning_about(game.state, move)]))


def _warning_about(state: State, move: Move) -> Iterator[str]:
    if is_doomed(state, state.seat):
        yield "⚠️ No move can save you now: you cannot pay this turn's expenses, and will go out."
    elif is_ruinous(state, move):
        yield "⚠️ But after that you could not pay this turn's expenses, and would go out."
    elif not _leaves_safe(state, move):
        yield "⚠️ You would still go out at the end of this turn, unless you earn more income."


def _leaves_safe(state: State, move: Move) -> bool:
    after, _ = apply(state, state.seat, move, SecretChance("rehearsal"))
    return after.turn > state.turn or bool(after.result) or is_safe(after, state.seat)


async def goods(table: Table, caller: Caller) -> Message:
    async with table.look(caller) as game:
        state = game.state
    return Message("\n".join([*cubes_on_cities(state), *cubes_to_come(state)]))


async def tiles(table: Table, caller: Caller) -> Message:
    async with table.look(caller) as game:
        box = left_in_box(game.state.tiles.values())
    lines = (f"{shape.name.capitalize()}: {left} of {shape.copies}" for shape, left in box.items())
    return Message("\n".join(["**Tiles left in the box**", *lines]))


def headline(game: Game) -> str:
    state = game.state
    if state.result:
        return f"The game ended in turn {state.turn}. {game.narrator.outcome(state.result)}"
    waiting = f"waiting for {game.who(state.seat)} to {question(state).task}"
    if game.row.pause:
        return f"Turn {state.turn}: paused, then {waiting}."
    deadline = f" The deadline is {timestamp(at)}." if (at := game.row.deadline_at) else ""
    return f"Turn {state.turn}: {waiting}, asked {timestamp(game.row.waiting_since)}.{deadline}"


async def _absences(game: Game) -> AsyncIterator[str]:
    for number, seat in enumerate(game.seats):
        until = (await game.person(seat.user_id)).away_until if seat.user_id else None
        if seat.user_id and until and until > game.now:
            away = f"🧳 {game.who(number)} is away until {timestamp(until, 'f')}."
            yield f"{away} {await patience(game, seat.user_id)}".strip()


def _player(game: Game, seat: int) -> str:
    state, colour = game.state, SeatColour(game.seats[seat].colour)
    player, level = state.players[seat], game.seats[seat].computer
    who = f"{colour.emoji} {game.who(seat)} ({colour}{f', {level} computer' if level else ''})"
    if player.out:
        return f"{who} is out of the game."
    facts = [
        f"${player.cash}",
        f"income {player.income}",
        counted(player.shares, "share"),
        f"engine {player.engine}",
        f"{player.oxygen} oxygen",
    ]
    if player.special:
        facts.append(f"action {player.special.label}")
    if state.auction and seat in state.auction.bids:
        facts.append(f"bid ${state.auction.bids[seat]}")
    if state.auction and seat in state.auction.dropped:
        facts.append("dropped out")
    sentences = [f"{who}: {', '.join(facts)}."]
    for climber in player.climbers:
        place = escape(state.board.name_of(climber.at or ""))
        summited = ", has summited" if climber.summited else ""
        sentences.append(f"{climber.side.title()} climber at {place}{summited}.")
    if player.claims:
        sentences.append(f"Summit routes: {listed(side.title() for side in player.claims)}.")
    return " ".join(sentences)


def _choices(state: State) -> Iterator[str]:
    choices = main_moves(state)
    if state.drawn:
        yield f"Put {listed(dict.fromkeys(state.drawn), 'or')} on any city"
        return
    if state.auction and state.player.cash > state.auction.lowest_bid:
        yield f"Bid ${state.auction.lowest_bid} to ${state.player.cash}"
        choices = choices[state.player.cash - state.auction.lowest_bid + 1 :]
    hidden = max(len(choices) - _MOST_MOVES_LISTED, 0)
    last = choices[-2:]
    for choice in [*choices[: -2 - hidden], *last]:
        yield f"{describe(state, choice)} {detour(state, choice)}".strip()
    if hidden:
        yield f"…and {hidden} more, which autocomplete offers"
    if not offered(state).is_complete:
        yield UNLISTED_ROUTES
    if state.phase is Phase.BUILD:
        yield "Or lay any other track: name a city, then each hex on the way"
