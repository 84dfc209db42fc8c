"""What the people in a game can decide together: to end it, or to change its settings."""

from datetime import timedelta
from typing import NamedTuple, Self

from bot.storage.models import Decider
from bot.table.game import Game
from bot.table.news import News
from bot.table.wording.times import spoken
from engine.actions import CallOff
from engine.text import listed

END = "end"


class SettingChanges(NamedTuple):
    """None leaves a setting as it is, and 0 turns it off."""

    reminder_seconds: int | None = None
    deadline_seconds: int | None = None
    hints: int | None = None

    @property
    def motion(self) -> str:
        return ",".join("" if value is None else str(value) for value in self)

    @classmethod
    def of(cls, motion: str) -> Self:
        return cls(*(int(value) if value else None for value in motion.split(",")))

    def overlaps(self, other: Self) -> bool:
        return any(None not in pair for pair in zip(self, other, strict=True))

    def __str__(self) -> str:
        reminder, deadline, hints = self
        parts = []
        if reminder is not None:
            parts.append(f"a reminder after {_long(reminder)}" if reminder else "no reminders")
        if deadline is not None:
            limit = f"a deadline of {_long(deadline)} for each decision"
            parts.append(limit if deadline else "no deadline")
        if hints is not None:
            parts.append("hints on request" if hints else "no hints")
        return listed(parts)


def settings_of(game: Game) -> SettingChanges:
    return SettingChanges(game.row.reminder_seconds, game.row.deadline_seconds, game.row.hints)


def proposal(motion: str) -> str:
    return (
        "ending the game with no winner"
        if motion == END
        else f"playing with {SettingChanges.of(motion)}"
    )


def yet_to_agree(game: Game, motion: str) -> list[int]:
    return [user for user in game.people_playing if user not in game.row.motions.get(motion, ())]


def withdraw(game: Game, motion: str) -> None:
    game.row.motions = {each: ayes for each, ayes in game.row.motions.items() if each != motion}


def carry_agreed_motions(game: Game) -> None:
    for motion in list(game.row.motions):
        if game.state.result or yet_to_agree(game, motion):
            continue
        withdraw(game, motion)
        game.story.say("Everyone agrees.")
        if motion == END:
            game.act(None, CallOff(), Decider.TABLE)
        else:
            change_settings(game, SettingChanges.of(motion))


def change_settings(game: Game, changes: SettingChanges) -> None:
    row = game.row
    if changes.reminder_seconds is not None:
        row.reminder_seconds = changes.reminder_seconds
    if changes.deadline_seconds is not None:
        row.deadline_seconds = changes.deadline_seconds
        game.restart_wait()
    if changes.hints is not None:
        row.hints = bool(changes.hints)
    game.story.say(f"⚙️ From now on: {changes}.")
    if game.position:
        game.report(News.SETTINGS_CHANGED, detail=str(changes))


def _long(seconds: int) -> str:
    return spoken(timedelta(seconds=seconds))
