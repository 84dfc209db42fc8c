"""What the buttons and menus of a list of games ask for. Each names its own game."""

from enum import StrEnum
from typing import Annotated, TypeAlias

from msgspec import Meta

from bot.table.messages.controls import Control, Scope

_Number: TypeAlias = Annotated[int, Meta(ge=1, lt=2**31)]


class Stage(StrEnum):
    OPEN = "open"
    RUNNING = "running"
    STALLED = "stalled"
    FINISHED = "finished"


class ShowGames(Control, frozen=True):
    form, scope = "games {stage} {page}", Scope.ANYWHERE
    stage: Stage
    page: _Number = 1


class JoinListed(Control, frozen=True):
    form, scope = "join-listed {game}", Scope.ANYWHERE
    game: _Number


class ShowListed(Control, frozen=True):
    form, scope = "show-listed {game}", Scope.ANYWHERE
    game: _Number
