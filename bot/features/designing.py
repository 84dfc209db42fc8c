"""What a board's designer can ask about a draft: its problems, its picture, and a playtest.

Nothing here is stored. The draft comes with each request, and a playtest lasts only for as long as
its designer keeps asking for more.
"""

import asyncio
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from math import ceil, inf
from time import monotonic
from typing import NamedTuple

from cachetools import TTLCache

from bot.limits import Allowance, Effort
from bot.messages.people import Person
from bot.messages.refusals import Refusal
from bot.table import Table
from engine import Board
from engine.base.goods import CUBE_COUNT
from engine.boards.problems import BoardError, Problem
from engine.boards.reading import read_board
from engine.boards.writing import write_board
from engine.computer import Level
from engine.computer.simulation import Playout, Report, Trial, begin_trial, play_for, summarise
from engine.text import counted, listed
from render import Picture

_SEED = 1
"""The one that `everest simulate` uses by default, so that the two give the same figures."""
_SECONDS_A_PIECE, _SECONDS_A_REQUEST = 0.2, 0.7
_MOST_AT_ONCE = 4
_PATIENCE = timedelta(seconds=45)


class Checked(NamedTuple):
    """A draft as a file, and what `everest board check` says of that file."""

    file: str
    problems: Sequence[Problem] = ()
    board: Board | None = None


def check(draft: Board) -> Checked:
    file = write_board(draft)
    try:
        return Checked(file, board=read_board(file.encode(), ""))
    except BoardError as error:
        return Checked(file, error.found)


def cubes_taken(board: Board) -> str:
    """Say what set-up takes, which tells whoever traces the printed map if a city is missing."""
    if (taken := board.cubes_needed) == CUBE_COUNT:
        return f"Set-up takes all {CUBE_COUNT} cubes, as on the printed map."
    advice = "If you are tracing that, look for a missed city or number."
    return f"Set-up takes {taken} cubes, and the printed map all {CUBE_COUNT}. {advice}"


def playable(draft: Board) -> Board:
    checked = check(draft)
    if checked.board is None:
        raise Refusal(f"First mend the board's {counted(len(checked.problems), 'problem')}.")
    return checked.board


class Bounds(NamedTuple):
    """How much a playtest may ask of the machine."""

    levels: Sequence[Level]
    games: Sequence[int]
    seconds: float


ON_A_HOST = Bounds((Level.NORMAL, Level.HARD), (20, 50), 60)
ON_ONES_OWN = Bounds((Level.NORMAL, Level.HARD, Level.EXPERT), (20, 50, 200), inf)


@dataclass
class Playtest:
    board: Board
    seats: Sequence[Level]
    games: int
    seconds_left: float
    token: str = field(default_factory=secrets.token_urlsafe)
    played: list[Playout] = field(default_factory=list)
    trial: Trial | None = None
    is_busy: bool = False

    @property
    def is_over(self) -> bool:
        return len(self.played) == self.games or self.seconds_left <= 0

    @property
    def report(self) -> Report | None:
        return summarise(self.board, self.seats, _SEED, self.played) if self.played else None


class Designers:
    """The slow work of all designers, who take their turns at the workers as one `server`."""

    def __init__(self, table: Table, server: int, bounds: Bounds) -> None:
        self._table, self._server, self.bounds = table, server, bounds
        self._allowance = Allowance(10, timedelta(minutes=10))
        self._drawings = asyncio.Semaphore(_MOST_AT_ONCE)
        self._playtests = TTLCache[Person, Playtest](
            _MOST_AT_ONCE, _PATIENCE.total_seconds(), lambda: table.clock().timestamp()
        )

    async def picture(self, designer: Person, board: Board) -> Picture:
        self._table.cooldowns.spend(designer, Effort.PICTURE, self._table.clock())
        if self._drawings.locked():
            raise Refusal("I am busy drawing other boards. Try again in a moment.")
        async with self._drawings:
            return await self._table.workers.draw_empty(self._server, board)

    def begin(self, designer: Person, board: Board, seats: Sequence[Level], games: int) -> Playtest:
        """Start a playtest, in place of any other of the designer's."""
        bounds, now = self.bounds, self._table.clock()
        if games > max(bounds.games) or not set(seats) <= set(bounds.levels):
            levels = listed(bounds.levels, "or")
            raise Refusal(f"A playtest here has up to {max(bounds.games)} games, by {levels}.")
        if designer not in self._playtests and len(self._playtests) >= _MOST_AT_ONCE:
            raise Refusal("I am busy playtesting other boards. Try again in a minute.")
        seconds = self._allowance.seconds_to_wait(designer, now)
        if seconds and self._table.cooldowns.enabled:
            wait = counted(ceil(seconds / 60), "minute")
            raise Refusal(f"That is a lot of playtests. Try again in {wait}.")
        self._allowance.use(designer, now)
        playtest = self._playtests[designer] = Playtest(board, seats, games, bounds.seconds)
        return playtest

    async def go_on(self, designer: Person, token: str) -> Playtest:
        """Play for a moment more, in pieces, between which other slow work has its turn."""
        playtest = self._playtests.get(designer)
        if playtest is None or playtest.token != token or playtest.is_busy:
            raise Refusal("That playtest has stopped. You can start another.")
        playtest.is_busy, until = True, monotonic() + _SECONDS_A_REQUEST
        try:
            while monotonic() < until and not playtest.is_over:
                await self._play_a_piece(playtest)
        finally:
            playtest.is_busy = False
        if self._playtests.get(designer) is playtest:
            del self._playtests[designer]
            if not playtest.is_over:
                self._playtests[designer] = playtest  # Its time to live starts again.
        return playtest

    async def _play_a_piece(self, playtest: Playtest) -> None:
        board, seats, game = playtest.board, playtest.seats, len(playtest.played)
        trial = playtest.trial or begin_trial(board, seats, _SEED, game)
        played, seconds = await self._table.workers.in_the_background(
            self._server, play_for, trial, _SECONDS_A_PIECE, monotonic
        )
        playtest.seconds_left -= seconds
        playtest.trial = played if isinstance(played, Trial) else None
        if isinstance(played, Playout):
            playtest.played.append(played)
