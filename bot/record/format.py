"""The export format."""

import hashlib
from typing import Annotated, Any

from msgspec import Meta, Struct, json, to_builtins

from engine import Board, Draw, Position
from engine.text import fold

FORMAT = "everest-game"
FIRST_VERSION = 1
VERSION = 2
"""It adds corrections. A game with none is written as the first, which every release opens."""

REASON_LENGTH = 200

START = "start"
IMPORT = "import"


class Seat(Struct, frozen=True):
    name: str
    colour: str
    computer: str | None = None


class Seal(Struct, frozen=True):
    hash: str
    secret: str | None
    """Only once it has been revealed."""


class Step(Struct, frozen=True, omit_defaults=True):
    move: str
    """In notation, except for `START` and, where the game changed hosts, `IMPORT`."""
    seat: int | None = None
    draws: tuple[Draw, ...] = ()
    seal: int | None = None
    """Which seal the draws came from."""
    reason: Annotated[str, Meta(max_length=REASON_LENGTH)] | None = None
    """For a correction."""

    @property
    def is_correction(self) -> bool:
        return fold(self.move).startswith("correct")


class Past(Struct, frozen=True):
    """What an imported game brought with it, kept for its next export."""

    seals: tuple[Seal, ...]
    steps: tuple[Step, ...]


class Record(Struct, frozen=True):
    rules: Annotated[int, Meta(ge=1)]
    board: Board
    seats: tuple[Seat, ...]
    seals: tuple[Seal, ...]
    steps: tuple[Step, ...]
    state: Position


def write_record(record: Record) -> bytes:
    version = VERSION if any(step.is_correction for step in record.steps) else FIRST_VERSION
    content = {"format": FORMAT, "version": version, **to_builtins(record, str_keys=True)}
    return json.format(json.encode({**content, "checksum": checksum(content)}), indent=1)


def checksum(content: dict[str, Any]) -> str:
    """Of the content, so that indentation, line endings and the order of keys do not matter."""
    return hashlib.sha256(json.encode(content, order="sorted")).hexdigest()
