"""Why a game is paused, and whether people are still playing it."""

from sqlalchemy import ColumnElement
from sqlmodel import col, update
from sqlmodel.ext.asyncio.session import AsyncSession

from bot.storage.kinds import Pause
from bot.storage.models import GameRow
from bot.table.model.clock import ALARM_OFF

OUT_OF_REACH = (Pause.CHANNEL_GONE, Pause.SERVER_GONE)
PLAYERS_MAY_LIFT = (Pause.UNATTENDED, Pause.UNDONE)


class Pauses:
    def __init__(self, row: GameRow) -> None:
        self._row = row

    @property
    def reason(self) -> Pause | None:
        return self._row.pause

    def begin(self, reason: Pause) -> None:
        self._row.pause = reason

    def lift(self) -> None:
        self._row.pause = None

    def note_attended(self, turn: int) -> None:
        """A person decided something in that turn."""
        self._row.attended_turn = turn

    def excuse_until(self, turn: int) -> None:
        self.note_attended(max(self._row.attended_turn, turn - 1))

    def is_unattended(self, turn: int) -> bool:
        return turn > self._row.attended_turn + 1


async def pause_unopened(session: AsyncSession, games: ColumnElement[bool], reason: Pause) -> None:
    """The bot may return to a server, so there a game that was already paused keeps its reason."""
    unfinished = update(GameRow).where(games, col(GameRow.holds_channel).is_not(None))
    await session.exec(unfinished.values(ALARM_OFF))
    if reason is Pause.SERVER_GONE:
        unfinished = unfinished.where(col(GameRow.pause).is_(None))
    await session.exec(unfinished.values(pause=reason))
