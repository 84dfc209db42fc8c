"""Changing a game's settings or ending it, by those who have the right to."""

from bot.storage.models import Status
from bot.table.game import Game
from bot.table.messages import Button, Caller, Message, Refusal, Stamp, Tone
from bot.table.motions import END, SettingChanges, change_settings, proposal, withdraw, yet_to_agree
from bot.table.requests.lobby import require_organiser
from bot.table.seats import cancel
from bot.table.table import Table
from bot.table.wording.text import bold, mention
from bot.table.wording.times import read_seconds
from engine.base.refusals import listed


async def settings(
    table: Table,
    caller: Caller,
    reminder: str | None = None,
    deadline: str | None = None,
    hints: bool | None = None,
) -> Message:
    changes = SettingChanges(
        _seconds(reminder), _seconds(deadline), None if hints is None else int(hints)
    )
    if changes == SettingChanges():
        async with table.look(caller) as game:
            now = SettingChanges(
                game.row.reminder_seconds, game.row.deadline_seconds, game.row.hints
            )
        return Message(f"This game has {now}.\n-# Give `/game settings` an option to change one.")
    async with table.open(caller) as game:
        if game.row.status is Status.LOBBY:
            require_organiser(game, caller, "change its settings")
        elif not caller.is_moderator:
            return _agree(game, caller, changes.motion)
        else:
            game.require_running()
        game.story.say(f"{caller.who} changes the settings.")
        change_settings(game, changes)
    return Message(f"✓ From now on: {changes}.")


async def end(table: Table, caller: Caller) -> Message:
    async with table.open(caller) as game:
        if game.row.status is not Status.LOBBY:
            if caller.is_moderator and caller.user_id not in game.people_playing:
                raise Refusal("That is the players' vote. As a moderator, use `/admin end`.")
            return _agree(game, caller, END)
        require_organiser(game, caller, "call it off")
        cancel(game, f"{caller.who} calls the game off.")
    return Message("The game is off, and the channel is free.")


async def ballot(table: Table, caller: Caller) -> Message:
    async with table.look(caller) as game:
        game.require_player(caller)
    if not game.row.motions:
        return Message("There is nothing to vote on now.")
    lines, rows = [], []
    for number, motion in enumerate(game.row.motions, start=1):
        lines.append(f"{number}. {proposal(motion).capitalize()}. {_waiting_for(game, motion)}")
        rows.append(
            [
                Button(f"Agree to {number}", f"vote yes {motion}", Tone.MAIN),
                Button(f"Decline {number}", f"vote no {motion}", Tone.DANGER),
            ]
        )
    return Message("\n".join(lines), rows, Stamp(game.row.id))


async def vote(table: Table, caller: Caller, argument: str) -> Message:
    answer, motion = argument.split()
    async with table.open(caller) as game:
        seat = game.require_player(caller)
        if motion not in game.row.motions:
            raise Refusal("That proposal has been settled. Tap Vote to see any others.")
        if answer == "yes":
            return _agree(game, caller, motion)
        withdraw(game, motion)
        game.story.say(f"{game.who(seat)} says no to {proposal(motion)}.")
    return Message("✓ You said no, so nothing changes.")


def _agree(game: Game, caller: Caller, motion: str) -> Message:
    """`upkeep` carries the motion once nobody is left to agree."""
    seat = game.require_player(caller)
    is_new = motion not in game.row.motions
    if caller.user_id not in yet_to_agree(game, motion):
        raise Refusal(f"You have already agreed. {_waiting_for(game, motion)}")
    if is_new and motion != END:
        for older in list(game.row.motions):
            if older != END and SettingChanges.of(older).overlaps(SettingChanges.of(motion)):
                withdraw(game, older)
                game.story.say(f"The proposal of {proposal(older)} gives way to a new one.")
    prompt_will_ping = [] if game.row.motions or not game.row.asked_at else [game.row.due_user_id]
    ayes = [*game.row.motions.get(motion, ()), caller.user_id]
    game.row.motions = {**game.row.motions, motion: ayes}
    game.story.say(
        f"🗳️ {game.who(seat)} {'proposes' if is_new else 'agrees to'} {proposal(motion)}."
    )
    others = yet_to_agree(game, motion)
    if is_new and others:
        call = f"{listed(map(mention, others))}: tap Vote to answer."
        game.story.say(call, pings=(user for user in others if user not in prompt_will_ping))
    return Message(f"✓ You agree to {proposal(motion)}. {_waiting_for(game, motion)}".strip())


def _waiting_for(game: Game, motion: str) -> str:
    others = [bold(seat.name) for seat in game.seats if seat.user_id in yet_to_agree(game, motion)]
    return f"It still needs {listed(others)}." if others else ""


def _seconds(text: str | None) -> int | None:
    return None if text is None else read_seconds(text)
