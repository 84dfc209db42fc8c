"""Reading a game's saved steps."""

from collections.abc import AsyncIterator, Callable, Sequence
from functools import partial
from typing import TypeVar

from msgspec import DecodeError, json
from sqlmodel import col, select
from sqlmodel.ext.asyncio.session import AsyncSession

from bot.storage.models import GameRow, StepKind, StepRow
from bot.storage.packing import unpack
from bot.table.messages import DamagedGame
from bot.table.story import Moment
from engine import Board, State, decode_state
from engine.chance import Draw
from engine.events import Event, PhaseEnded
from engine.saving import decode_events

T = TypeVar("T")

_BATCH = 100


def decoded(decode: Callable[[bytes], T], packed: bytes) -> T:
    """Only bad data is called damage: any other error here is a bug."""
    try:
        data = unpack(packed)
    except ValueError as error:
        raise DamagedGame from error
    try:
        return decode(data)
    except DecodeError as error:
        raise DamagedGame from error


def events_of(step: StepRow) -> list[Event]:
    return decoded(decode_events, step.events)


def draws_of(step: StepRow) -> tuple[Draw, ...]:
    return json.decode(step.draws, type=tuple[Draw, ...])


class History:
    def __init__(self, session: AsyncSession, game: GameRow, board: Board) -> None:
        self._session = session
        self._game = game
        self._board = board

    async def step(self, revision: int) -> StepRow:
        step = await self._session.get(StepRow, (self._game.id, revision))
        if step is None:
            raise DamagedGame from LookupError(f"step {revision} is missing")
        return step

    async def steps(self, revisions: Sequence[int]) -> list[StepRow]:
        return [step async for step in self.each_step(revisions)]

    async def each_step(self, revisions: Sequence[int]) -> AsyncIterator[StepRow]:
        """A batch at a time, so that a long game does not keep the event loop to itself."""
        for start in range(0, len(revisions), _BATCH):
            batch = revisions[start : start + _BATCH]
            query = select(StepRow).where(
                StepRow.game_id == self._game.id, col(StepRow.revision).in_(batch)
            )
            found = {step.revision: step for step in await self._session.exec(query)}
            for revision in batch:
                yield found[revision]

    async def line(self, head: int | None = None) -> list[int]:
        """The revisions that lead to a step, from the start. By default, the line of play."""
        query = select(StepRow.revision, StepRow.parent).where(StepRow.game_id == self._game.id)
        parents = dict((await self._session.exec(query)).all())
        line = [self._game.head if head is None else head]
        while (parent := parents[line[-1]]) is not None:
            line.append(parent)
        return line[::-1]

    async def latest_undo(self) -> StepRow | None:
        """The latest undo that has not been redone."""
        query = select(StepRow).where(
            StepRow.game_id == self._game.id, col(StepRow.kind).in_([StepKind.UNDO, StepKind.REDO])
        )
        undos: list[StepRow] = []
        for step in await self._session.exec(query.order_by(col(StepRow.revision))):
            undos = [*undos, step] if step.kind is StepKind.UNDO else undos[:-1]
        return undos[-1] if undos else None

    async def state_at(self, moment: Moment) -> State:
        step = await self.step(moment.revision)
        if moment.phase_end is None:
            return decoded(partial(decode_state, board=self._board), step.state)
        return self._phase_ends_in(step)[moment.phase_end]

    async def phase_ends(self, head: int | None = None) -> list[State]:
        """The position at the end of every phase in the line of play."""
        steps = self.each_step(await self.line(head))
        return [state async for step in steps for state in self._phase_ends_in(step)]

    def _phase_ends_in(self, step: StepRow) -> list[State]:
        ends = (event for event in events_of(step) if isinstance(event, PhaseEnded))
        return [end.position.on(self._board) for end in ends]
