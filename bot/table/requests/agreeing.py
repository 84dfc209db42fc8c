"""Changing a game's settings or ending it, by those who have the right to."""

from bot.storage.models import Status
from bot.table.game import Game
from bot.table.messages import Button, Caller, Message, Refusal, Stamp, Tone
from bot.table.motions import (
    END,
    SettingChanges,
    change_settings,
    proposal,
    settings_of,
    withdraw,
    yet_to_agree,
)
from bot.table.news import News
from bot.table.requests.lobby import require_organiser
from bot.table.seats import cancel
from bot.table.table import Table
from bot.table.wording.text import bold
from bot.table.wording.times import read_seconds
from engine.text import listed


async def settings(
    table: Table,
    caller: Caller,
    reminder: str | None = None,
    deadline: str | None = None,
    hints: bool | None = None,
    agree: bool | None = None,
) -> Message:
    changes = SettingChanges(
        _seconds(reminder), _seconds(deadline), None if hints is None else int(hints)
    )
    if agree is not None:
        return await _answer_proposal(table, caller, changes, agree)
    if changes == SettingChanges():
        async with table.look(caller) as game:
            now = settings_of(game)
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


async def end(table: Table, caller: Caller, agree: bool | None = None) -> Message:
    if agree is not None:
        return await _answer_proposal(table, caller, None, agree)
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
        game.require_player(caller)
        if motion not in game.row.motions:
            raise Refusal("That proposal has been settled. Tap Vote to see any others.")
        return (_agree if answer == "yes" else _decline)(game, caller, motion)


async def _answer_proposal(
    table: Table, caller: Caller, changes: SettingChanges | None, agree: bool
) -> Message:
    """Vote without the ballot. No changes means ending the game; empty ones mean any."""
    async with table.open(caller) as game:
        game.require_player(caller)
        motions = [motion for motion in game.row.motions if (motion == END) == (changes is None)]
        if changes and changes != SettingChanges():
            motions = [motion for motion in motions if motion == changes.motion]
        if not motions:
            raise Refusal("Nobody has proposed that, so there is nothing to answer.")
        if len(motions) > 1:
            raise Refusal("Several changes are proposed. Name the one that you mean, or tap Vote.")
        return (_agree if agree else _decline)(game, caller, motions[0])


def _decline(game: Game, caller: Caller, motion: str) -> Message:
    game.report(News.DECLINED, *game.row.motions[motion], detail=proposal(motion))
    withdraw(game, motion)
    game.story.say(f"{game.who(game.require_player(caller))} says no to {proposal(motion)}.")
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
    ayes = [*game.row.motions.get(motion, ()), caller.user_id]
    game.row.motions = {**game.row.motions, motion: ayes}
    game.story.say(
        f"🗳️ {game.who(seat)} {'proposes' if is_new else 'agrees to'} {proposal(motion)}."
    )
    if is_new:
        game.report(News.PROPOSED, *yet_to_agree(game, motion), detail=proposal(motion))
    return Message(f"✓ You agree to {proposal(motion)}. {_waiting_for(game, motion)}".strip())


def _waiting_for(game: Game, motion: str) -> str:
    others = [bold(seat.name) for seat in game.seats if seat.user_id in yet_to_agree(game, motion)]
    return f"It still needs {listed(others)}." if others else ""


def _seconds(text: str | None) -> int | None:
    return None if text is None else read_seconds(text)
