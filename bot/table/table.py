"""Opening a game: the one place where it is locked, loaded and committed."""

import hashlib
import logging
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, nullcontext
from datetime import UTC, datetime
from typing import TypeAlias

from msgspec import DecodeError
from sqlmodel import and_, col, func, select, update
from sqlmodel.ext.asyncio.session import AsyncSession
from sqlmodel.sql.expression import SelectOfScalar

from bot.settings import Settings
from bot.storage.database import Database
from bot.storage.models import BoardRow, GameRow, SeatRow, Status
from bot.storage.packing import pack
from bot.table.cooldowns import Cooldowns, Effort
from bot.table.game import OUT_OF_REACH, Game
from bot.table.history import decoded
from bot.table.messages import Caller, DamagedGame, OutOfDate, Refusal
from bot.table.pictures import Easel
from bot.table.right_of_way import RightOfWay
from bot.table.story import Moment, last_pictured
from bot.table.thinker import Thinker
from bot.table.upkeep import keep_up, prompt_facts
from engine import Board
from engine.game import RULES_VERSION
from engine.saving import decode_board, encode_board
from engine.text import counted

log = logging.getLogger(__name__)

Clock: TypeAlias = Callable[[], datetime]

UNFINISHED = and_(
    col(GameRow.status).in_([Status.LOBBY, Status.RUNNING]),
    *map(col(GameRow.pause).is_distinct_from, OUT_OF_REACH),
)
"""The games that are gathering or running, in a channel that the bot can still reach."""

NEW_GAMES = 0
"""One queue for every server, as they share their boards."""

_BOARDS_REMEMBERED = 32


class Table:
    """Each method takes a caller, meaning the latest game in their channel, or a game's id."""

    def __init__(
        self,
        database: Database,
        settings: Settings,
        clock: Clock = lambda: datetime.now(UTC),
        thinker: Thinker | None = None,
        easel: Easel | None = None,
    ) -> None:
        self.database = database
        self.settings = settings
        self.clock = clock
        self.thinker = thinker or Thinker()
        self.cooldowns = Cooldowns()
        self.right_of_way = RightOfWay()
        self.easel = easel or Easel()
        self.after_commit: list[Callable[[GameRow], None]] = []
        self._boards: dict[str, Board] = {}
        """By digest, the least recently used first."""

    def spend(self, caller: Caller, effort: Effort) -> None:
        self.cooldowns.spend(caller.user_id, effort, self.clock())

    @asynccontextmanager
    async def look(self, which: Caller | int) -> AsyncIterator[Game]:
        """The game as it stands. Nothing done to it is saved."""
        async with self.database.reading() as session:
            yield await self._load(session, which)

    @asynccontextmanager
    async def open(self, which: Caller | int) -> AsyncIterator[Game]:
        """The game, to oneself. Changes and their posts are committed together, or not at all."""
        with self.right_of_way.taken() if isinstance(which, Caller) else nullcontext():
            async with self.database.writing() as session:
                game = await self._load(session, which, lock=True)
                facts = prompt_facts(game)
                if isinstance(which, Caller):
                    game.hear_from(which)
                yield game
                with session.no_autoflush:  # So that the game's row is written once, not twice.
                    await keep_up(game, facts)
        self._committed(game)

    @asynccontextmanager
    async def create(self, caller: Caller, board: Board) -> AsyncIterator[Game]:
        """A new, empty lobby in the caller's channel."""
        async with self.database.writing(queue=NEW_GAMES) as session:
            await self._require_room(session, caller)
            now = self.clock()
            row = GameRow(
                guild_id=caller.guild_id,
                channel_id=caller.channel_id,
                holds_channel=caller.channel_id,
                creator_id=caller.user_id,
                created_at=now,
                waiting_since=now,
                reminded_at=now,
                rules=RULES_VERSION,
                reminder_seconds=int(self.settings.reminder_hours * 3600),
                board=await _saved_board(session, board),
                turn_limit=self.settings.turn_limit,
            )
            session.add(row)
            await session.flush()
            game = Game(session, now, row, [], board)
            game.hear_from(caller)
            yield game
            await keep_up(game)
        self._committed(game)

    async def set_aside(self, caller: Caller) -> None:
        """Free a channel of a game that cannot be read, without reading any of it."""
        freeing = update(GameRow).where(
            col(GameRow.id) == _latest(caller).with_only_columns(col(GameRow.id)).scalar_subquery()
        )
        freed = freeing.values(
            status=Status.CANCELLED, holds_channel=None, wake_at=None, computer_due=False
        )
        async with self.database.writing() as session:
            await session.exec(freed.execution_options(synchronize_session=False))

    async def _load(
        self, session: AsyncSession, which: Caller | int, *, lock: bool = False
    ) -> Game:
        try:
            with _reading_rows():
                row = await _find(session, which, lock=lock)
                query = select(SeatRow).where(SeatRow.game_id == row.id).order_by(col(SeatRow.id))
                seats = list(await session.exec(query))
            game = Game(session, self.clock(), row, seats, await self._board(session, row.board))
            if row.revision >= 0:
                game.position = await game.history.state_at(Moment(row.revision))
                _require_whole(game)
        except DamagedGame as damage:
            where = f"in channel {which.channel_id}" if isinstance(which, Caller) else which
            log.error("Game %s cannot be read: %s", where, damage.__cause__)
            raise
        return game

    async def _board(self, session: AsyncSession, digest: str) -> Board:
        if (board := self._boards.pop(digest, None)) is None:
            if (saved := await session.get(BoardRow, digest)) is None:
                raise DamagedGame from LookupError("its board is missing")
            board = decoded(decode_board, saved.document)
        self._boards[digest] = board
        if len(self._boards) > _BOARDS_REMEMBERED:
            del self._boards[next(iter(self._boards))]
        return board

    async def _require_room(self, session: AsyncSession, caller: Caller) -> None:
        holder = select(GameRow.status).where(GameRow.holds_channel == caller.channel_id)
        match (await session.exec(holder)).first():
            case Status.LOBBY:
                raise Refusal("A game is already gathering here. Join it with `/game join`.")
            case Status.RUNNING:
                raise Refusal("A game is being played here. Use another channel or a thread.")
        unfinished = select(func.count()).where(GameRow.guild_id == caller.guild_id, UNFINISHED)
        if (await session.exec(unfinished)).one() >= (most := self.settings.games_per_server):
            raise Refusal(
                f"This server is at its limit of {counted(most, 'unfinished game')}. "
                "Finish or end one first, or ask the host to raise the limit."
            )

    def _committed(self, game: Game) -> None:
        for listener in self.after_commit:
            listener(game.row)


def _latest(caller: Caller) -> SelectOfScalar[GameRow]:
    here = select(GameRow).where(
        GameRow.channel_id == caller.channel_id,
        GameRow.guild_id == caller.guild_id,
        GameRow.status != Status.CANCELLED,
    )
    return here.order_by(col(GameRow.id).desc()).limit(1)


async def _find(session: AsyncSession, which: Caller | int, *, lock: bool) -> GameRow:
    query = _latest(which) if isinstance(which, Caller) else select(GameRow).filter_by(id=which)
    row = (await session.exec(query.with_for_update() if lock else query)).first()
    if row is None:
        raise Refusal("There is no game in this channel. Start one with `/game new`.")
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


def _require_whole(game: Game) -> None:
    try:
        last_pictured(game.row)
    except DecodeError as error:
        raise DamagedGame from error
    if not game.row.secrets or len(game.seats) != len(game.state.players):
        raise DamagedGame from LookupError("its secret or a seat is missing")


async def _saved_board(session: AsyncSession, board: Board) -> str:
    document = encode_board(board)
    digest = hashlib.sha256(document).hexdigest()
    await session.merge(BoardRow(digest=digest, document=pack(document)))
    return digest
