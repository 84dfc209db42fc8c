"""Getting a game from the database."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import partial

from cachetools import LRUCache
from msgspec import json
from sqlmodel import bindparam, col, exists, select, update
from sqlmodel.ext.asyncio.session import AsyncSession
from sqlmodel.sql.expression import SelectOfScalar

from bot.storage.kinds import Status
from bot.storage.models import BoardRow, GameRow, PersonRow, PlanRow, SeatRow, StepRow
from bot.table.messages.people import Caller
from bot.table.messages.refusals import DamagedGame, OutOfDate, Refusal
from bot.table.messages.spans import Command
from bot.table.model.clock import ALARM_OFF
from bot.table.model.game import Game
from bot.table.model.history import decoded
from engine import Board, decode_state

log = logging.getLogger(__name__)

_BOARDS_REMEMBERED = 32

# A query costs more than the rules do, so one brings the seats and the latest snapshot, and says
# whether there are any preferences or plans to ask for.
_PARTS = (
    select(
        SeatRow,
        exists().where(
            col(PersonRow.server_id) == bindparam("server"), col(PersonRow.person) == SeatRow.person
        ),
        exists().where(col(PlanRow.game_id) == bindparam("game")),
        select(StepRow.state)
        .where(StepRow.game_id == bindparam("game"), StepRow.revision == bindparam("revision"))
        .scalar_subquery(),
    )
    .where(SeatRow.game_id == bindparam("game"))
    .order_by(col(SeatRow.id))
)


class Loader:
    def __init__(self) -> None:
        self._boards: LRUCache[str, Board] = LRUCache(_BOARDS_REMEMBERED)

    async def load(
        self, session: AsyncSession, which: Caller | int, now: datetime, *, lock: bool = False
    ) -> Game:
        """By its id, or as the latest game in a caller's channel."""
        try:
            with _reading_rows():
                row = await _find(session, which, lock=lock)
                keys = {"game": row.id, "server": row.server_id, "revision": row.revision}
                parts = (await session.exec(_PARTS, params=keys)).all()
            board = await self._board(session, row.board)
            game = Game(session, now, row, [seat for seat, *_ in parts], board)
            if row.revision >= 0:
                _set_up(game, parts)
            elif row.status is Status.LOBBY:
                await game.lobby.load()
        except DamagedGame as damage:
            where = f"in channel {which.channel.id}" if isinstance(which, Caller) else which
            log.error("Game %s cannot be read: %s", where, damage.__cause__)
            raise
        game.prompt_facts_when_opened = game.prompt_facts
        return game

    async def _board(self, session: AsyncSession, digest: str) -> Board:
        if digest not in self._boards:
            if (saved := await session.get(BoardRow, digest)) is None:
                raise DamagedGame from LookupError("its board is missing")
            self._boards[digest] = decoded(json.Decoder(Board).decode, saved.document)
        return self._boards[digest]


async def set_aside(session: AsyncSession, caller: Caller) -> None:
    """Free a channel of its game, without reading any of it."""
    latest = _latest(caller).with_only_columns(col(GameRow.id)).scalar_subquery()
    freed = update(GameRow).where(col(GameRow.id) == latest)
    freed = freed.values(status=Status.CANCELLED, holds_channel=None, **ALARM_OFF)
    await session.exec(freed.execution_options(synchronize_session=False))


def _latest(caller: Caller) -> SelectOfScalar[GameRow]:
    here = select(GameRow).where(
        GameRow.front == caller.channel.front,
        GameRow.channel_id == caller.channel.id,
        GameRow.server_id == caller.server,
        GameRow.status != Status.CANCELLED,
    )
    return here.order_by(col(GameRow.id).desc()).limit(1)


async def _find(session: AsyncSession, which: Caller | int, *, lock: bool) -> GameRow:
    query = _latest(which) if isinstance(which, Caller) else select(GameRow).filter_by(id=which)
    row = (await session.exec(query.with_for_update() if lock else query)).first()
    if row is None:
        new = Command("game new")
        raise Refusal("There is no game in this channel. Start one with ", new, ".")
    stamp = which.stamp if isinstance(which, Caller) else None
    if stamp and (stamp.game != row.id or stamp.revision not in (None, row.revision)):
        raise OutOfDate("The game has moved on since then, so nothing changed.")
    return row


@contextmanager
def _reading_rows() -> Iterator[None]:
    """These are what SQLAlchemy raises for a column that holds no JSON, date or member."""
    try:
        yield
    except (ValueError, LookupError) as error:
        raise DamagedGame from error


def _set_up(game: Game, parts: Sequence[tuple[SeatRow, bool, bool, bytes]]) -> None:
    if not (parts and parts[0][-1] and game.timeline.secrets):
        raise DamagedGame from LookupError("its seats, its secret or its latest step are missing")
    _, _, has_plans, snapshot = parts[0]
    game.position = decoded(partial(decode_state, board=game.board), snapshot)
    if len(game.seats) != len(game.position.players):
        raise DamagedGame from LookupError("a seat is missing")
    _ = game.timeline.last_pictured
    indifferent = (game.seats[n].person for n, (_, cares, *_) in enumerate(parts) if not cares)
    game.skip_empty_lookups(has_plans=has_plans, without_preferences=filter(None, indifferent))
