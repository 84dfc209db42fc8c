"""Each person's sandbox. Only its moves are kept, and they are played again on every visit.

Looking changes nothing that is kept, so an undo brings back whatever the game had overtaken.
"""

from typing import NamedTuple, Self
from zlib import crc32

from msgspec import Struct, json

from bot.storage.models import SandboxRow
from bot.table.messages.people import Person
from bot.table.messages.refusals import Refusal
from bot.table.model.game import Game
from engine import Sandbox, Tried

LONGEST_LINE = 150


class Line(Struct, frozen=True):
    seat: int
    tried: tuple[Tried, ...] = ()


class Saved(NamedTuple):
    head: int
    """The step whose position it was tried on."""
    line: Line


class Carried(NamedTuple):
    overtaken: int
    """How many of its moves the game has passed by."""
    broken: tuple[Tried, ...] = ()
    """The first move that is no longer legal, and all after it."""
    reason: str = ""


class Visit(NamedTuple):
    """A person's sandbox, on the game's present position."""

    game: Game
    own_seat: int | None
    """None for somebody who is not playing."""
    sandbox: Sandbox
    carried: Carried | None = None
    """Set if the game has moved on since the line was last changed."""

    @classmethod
    def of(cls, game: Game, person: Person, saved: Saved | None) -> Self:
        """It plays the line again, so keep it off the event loop."""
        fresh = cls.fresh(game, game.seats.number_of(person))
        if saved is None:
            return fresh
        seat, tried, carried = saved.line.seat, saved.line.tried, None
        sandbox, broken, reason = fresh.sandbox.follow(tried)
        if saved.head != game.timeline.head:
            if not (sandbox.line or broken):
                return fresh
            carried = Carried(len(tried) - len(sandbox.line) - len(broken), broken, reason)
        if not broken and seat in game.state.order:
            sandbox = sandbox.as_seat(seat)
        return cls(game, fresh.own_seat, sandbox, carried)

    @classmethod
    def fresh(cls, game: Game, seat: int | None) -> Self:
        if seat is None or seat not in game.state.order:
            return cls(game, None, Sandbox(game.state, game.state.seat))
        return cls(game, seat, Sandbox(game.state, seat))

    @property
    def line(self) -> Line:
        return Line(self.sandbox.seat, self.sandbox.tried)

    @property
    def version(self) -> int:
        """It changes with the line and with the game, so that an old control is known."""
        return crc32(json.encode((self.game.timeline.head, self.line))) % 100_000

    def changed_to(self, sandbox: Sandbox) -> "Visit":
        return Visit(self.game, self.own_seat, sandbox)

    def after(self, move: str) -> "Visit":
        if len(self.sandbox.line) >= LONGEST_LINE:
            raise Refusal(f"A line can hold {LONGEST_LINE} moves. Go back, or reset it.")
        return self.changed_to(self.sandbox.play(move))

    def reset(self) -> "Visit":
        return Visit.fresh(self.game, self.own_seat)


async def saved_sandbox(game: Game, person: Person) -> Saved | None:
    row = await game.session.get(SandboxRow, (game.id, str(person)))
    return Saved(row.head, json.decode(row.line, type=Line)) if row else None


async def keep_sandbox(game: Game, person: Person, saved: Saved) -> None:
    line = json.encode(saved.line).decode()
    row = SandboxRow(game_id=game.id, person=str(person), head=saved.head, line=line)
    await game.session.merge(row)
