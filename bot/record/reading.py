"""Opening an export, which may have been through anything on its way here."""

from pathlib import Path

import msgspec
from msgspec import json

from bot.record.format import FIRST_VERSION, FORMAT, START, VERSION, Record, checksum
from engine import CUBE_COUNT, RULES_VERSION, BoardError, first_flaw
from engine.boards import require_sound
from engine.computer import Level
from engine.text import text_of
from render import SeatColour

MOST_BYTES = 2_000_000


class RecordError(Exception):
    """An export that cannot be trusted. The message is plain text."""


def read_record_at(file: Path) -> Record:
    with file.open("rb") as export:
        return read_record(export.read(MOST_BYTES + 1))


def read_record(data: bytes) -> Record:
    if len(data) > MOST_BYTES:
        raise RecordError("That file is over 2 MB, which no exported game is.")
    try:
        record = msgspec.convert(_content(data), Record, str_keys=True)
        require_sound(record.board)
    except RecursionError as error:
        raise RecordError("That file is nested far more deeply than any exported game.") from error
    except (msgspec.ValidationError, BoardError) as error:
        raise RecordError(f"That export is malformed: {str(error)[:300]}") from error
    if record.rules > RULES_VERSION:
        raise RecordError("That game was played under newer rules. Upgrade Everest to open it.")
    if flaw := first_flaw(record.state.on(record.board)) or _flaw_in_the_rest(record):
        raise RecordError(f"That export does not add up: something is wrong with {flaw}.")
    return record


def _content(data: bytes) -> dict[str, object]:
    try:
        content = json.decode(text_of(data))
    except ValueError as error:
        raise RecordError(
            "That file is not complete JSON. It may have been cut short: export the game again."
        ) from error
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise RecordError(
            "That is not an exported game of Everest. The bot's export command makes one."
        )
    version = content.get("version")
    if isinstance(version, int) and version > VERSION:
        raise RecordError("That export is from a newer release. Upgrade Everest to open it.")
    if content.pop("checksum", None) != checksum(content) or version not in (
        FIRST_VERSION,
        VERSION,
    ):
        raise RecordError("That export has been changed since it was made. Use the original file.")
    return content


def _flaw_in_the_rest(record: Record) -> str | None:
    colours = {seat.colour for seat in record.seats}.intersection(SeatColour)
    levels = {seat.computer for seat in record.seats}
    if not len(record.seats) == len(colours) == len(record.state.players):
        return "the seats"
    if not levels <= {None, *Level}:
        return "the computers' levels"
    if not record.steps or record.steps[0].move != START:
        return "the list of moves"
    draws = (draw for step in record.steps for draw in step.draws)
    if not all(0 < bound <= CUBE_COUNT for draw in draws for bound in draw.bounds):
        return "the dice"
    sealed = (step.seal in range(len(record.seals)) for step in record.steps if step.draws)
    return None if all(sealed) else "the dice seals"
