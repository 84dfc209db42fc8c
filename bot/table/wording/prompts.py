"""The one live message of a game: the lobby, or the question for the player who is due."""

from collections.abc import Iterator

from bot.storage.models import Pause, Status
from bot.table.game import Game
from bot.table.messages import Button, Menu, Message, Option, Stamp, Tone
from bot.table.motions import settings_of
from bot.table.wording.asking import purse, question
from bot.table.wording.choices import effect, main_moves
from bot.table.wording.keypads import keypad
from bot.table.wording.text import bold, mention, timestamp
from engine import Phase, State
from engine.actions import Choose, Pass
from engine.outlook import reveals_chance
from render import SeatColour


def prompt(game: Game, *, ping: bool) -> Message | None:
    if game.row.status is Status.LOBBY:
        return _lobby(game)
    if game.row.status is not Status.RUNNING:
        return None
    if game.row.pause:
        return _paused(game, game.row.pause)
    state = game.state
    user_id = game.seats[state.seat].user_id
    if user_id is None:
        return None
    task, detail, commands = question(state)
    who = mention(user_id) if ping else game.who(state.seat)
    lines = [
        f"{who}, it is your turn to **{task}**. {detail}",
        *_notes(state),
        purse(state),
        *_deadline(game),
        f"-# To type it, use {commands}.",
    ]
    controls = [*keypad(state), side_buttons(game)]
    return Message("\n".join(lines), controls, game.stamp, pings=(user_id,) if ping else ())


def bare_prompt(game: Game, *, ping: bool) -> Message | None:
    """For when the real one cannot be worded."""
    if (due := game.row.due_user_id) is None:
        return None
    who = mention(due) if ping else game.who(game.state.seat)
    text = f"{who}, it is your turn. I could not list your choices, but `/move` takes any move."
    return Message(text, [side_buttons(game)], game.stamp, pings=(due,) if ping else ())


def nudge(game: Game) -> Message:
    """The direct message that stands for a prompt's ping."""
    where = f"<#{game.row.channel_id}>"
    lines = [f"It is your turn to {question(game.state).task} in {where}.", *_deadline(game)]
    return Message("\n".join(lines))


def side_buttons(game: Game) -> list[Button]:
    """What anyone may press, whoever is due."""
    buttons = [Button("Board", "board"), Button("Plan ahead", "plan"), Button("Help", "help")]
    return [*buttons, Button("Vote", "ballot", Tone.MAIN)] if game.row.motions else buttons


def _deadline(game: Game) -> Iterator[str]:
    if deadline := game.row.deadline_at:
        yield f"⏳ The deadline is {timestamp(deadline)}. After it I make a cautious move for you."


def _paused(game: Game, pause: Pause) -> Message:
    text = {
        Pause.MODERATOR: "The game is paused until a moderator resumes it.",
        Pause.UNDONE: f"{game.who(game.state.seat)} is next, and waits until a player resumes.",
    }.get(pause, "The game is paused. Any player can resume it.")
    buttons = [Button("Resume", "resume", Tone.MAIN), *side_buttons(game)]
    return Message(f"⏸️ {text}", [buttons], Stamp(game.row.id))


def _notes(state: State) -> Iterator[str]:
    if state.phase is Phase.ACTIONS and not state.drawn:
        for move in main_moves(state):
            assert isinstance(move, Choose)
            final = " This reveals cubes, so it cannot be taken back." * reveals_chance(state, move)
            yield f"- **{move.special.label}**: {effect(state, move.special)}.{final}"
    elif state.phase in (Phase.BUILD, Phase.MOVE):
        moves = main_moves(state) if state.phase is Phase.MOVE else [Pass()]
        revealing = [reveals_chance(state, move) for move in moves]
        if any(revealing):
            likelihood = "follow" if all(revealing) else "may follow"
            yield f"🎲 The dice {likelihood} this decision, and then it cannot be taken back."


def _lobby(game: Game) -> Message:
    seats = (f"{SeatColour(s.colour).emoji} {game.who(n)}" for n, s in enumerate(game.seats))
    taken = {seat.colour for seat in game.seats}
    colours = [Option(f"{c.title()} {c.emoji}", c.value) for c in SeatColour if c not in taken]
    buttons = [
        Button("Join", "join", Tone.MAIN),
        Button("Leave", "leave"),
        Button("Start", "start", Tone.MAIN),
        Button("Help", "help"),
    ]
    computers = [Button("Add a computer", f"add-computer {len(game.seats)}")]
    if any(seat.computer for seat in game.seats):
        computers.append(Button("Remove a computer", f"remove-computer {len(game.seats)}"))
    return Message(
        f"Players so far: {', '.join(seats)}.\n"
        f"The board is {bold(game.board.name)}, with {settings_of(game)}.\n"
        "-# 2 to 4 can play. Tap below, or use `/game join`, `/game settings` and `/game start`.",
        [buttons, Menu("Choose your colour", "join", colours), computers],
        Stamp(game.row.id),
    )
