"""Exported games: the file's format, reading one, and replaying it to check its moves and dice."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta, Struct, json, to_builtins
from msgspec.structs import astuple, replace

from engine import (
    Board,
    IllegalAction,
    Position,
    SecretChance,
    State,
    apply,
    new_game,
    parse_action,
)
from engine.actions import Action, Correct
from engine.analysis.soundness import first_flaw
from engine.base.goods import CUBE_COUNT
from engine.boards.checks import require_sound
from engine.boards.problems import BoardError
from engine.chance import Draw, fingerprint
from engine.computer import Level
from engine.events import Corrected
from engine.game import RULES_VERSION
from engine.rules.corrections import correct
from engine.rules.ending import forfeit
from engine.text import counted, fold, text_of
from render import SeatColour

FORMAT = "everest-game"
VERSION = 3
"""Version 2 has corrections, and 3 has forfeits and boards of version 2. A game is written as the
first that can hold it, so that an older release refuses only what it would get wrong."""

REASON_LENGTH = 200

START = "start"
IMPORT = "import"

MOST_BYTES = 2_000_000


class Seat(Struct, frozen=True):
    name: str
    colour: str
    computer: str | None = None


class Seal(Struct, frozen=True):
    """The hash of a dice secret, which is published before any dice are drawn from it."""

    hash: str
    secret: str | None
    """None until it has been revealed."""


class Step(Struct, frozen=True, omit_defaults=True):
    move: str
    """In notation, except for `START` and, where the game changed hosts, `IMPORT`."""
    seat: int | None = None
    draws: tuple[Draw, ...] = ()
    seal: int | None = None
    """Which seal the draws came from."""
    reason: Annotated[str, Meta(max_length=REASON_LENGTH)] | None = None
    """Why a correction was made."""
    forfeits: tuple[int, ...] = ()
    """On the move that ended the game, the seats whose players had stopped playing."""

    @property
    def is_correction(self) -> bool:
        return fold(self.move).startswith("correct")


class Past(Struct, frozen=True):
    """What an imported game brought with it, kept for its next export."""

    seals: tuple[Seal, ...]
    steps: tuple[Step, ...]


class Record(Struct, frozen=True):
    """The whole of an exported game."""

    rules: Annotated[int, Meta(ge=1)]
    board: Board
    seats: tuple[Seat, ...]
    seals: tuple[Seal, ...]
    steps: tuple[Step, ...]
    state: Position


def write_record(record: Record) -> bytes:
    version = max(3 if step.forfeits else 2 if step.is_correction else 1 for step in record.steps)
    version = 3 if record.board.version > 1 else version
    content = {"format": FORMAT, "version": version, **to_builtins(record, str_keys=True)}
    return json.format(json.encode({**content, "checksum": checksum(content)}), indent=1)


def checksum(content: dict[str, Any]) -> str:
    """Hash the content, so that indentation, line endings and the order of keys do not matter."""
    return hashlib.sha256(json.encode(content, order="sorted")).hexdigest()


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
    is_intact = content.pop("checksum", None) == checksum(content)
    if not is_intact or version not in range(1, VERSION + 1):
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
    if not all(seat in range(len(record.seats)) for s in record.steps for seat in s.forfeits):
        return "the forfeits"
    draws = (draw for step in record.steps for draw in step.draws)
    if not all(0 < bound <= CUBE_COUNT for draw in draws for bound in draw.bounds):
        return "the dice"
    sealed = (step.seal in range(len(record.seals)) for step in record.steps if step.draws)
    return None if all(sealed) else "the dice seals"


class Correction(NamedTuple):
    turn: int
    event: Corrected


class Verdict(NamedTuple):
    """What `verify` could check and could not, in words, and the corrections that it met."""

    checked: list[str]
    unchecked: list[str]
    corrections: list[Correction]


def verify(record: Record) -> Verdict:
    """Check a record's moves and dice. Raises `RecordError` if any is wrong."""
    verdict = Verdict([], [], [])
    if record.rules < RULES_VERSION:
        verdict.unchecked.append(f"the moves, as they were made under older rules ({record.rules})")
        corrections = (step.move for step in record.steps if step.is_correction)
        verdict.unchecked.extend(f"the correction {move[:60]!r}" for move in corrections)
    else:
        positions, actions = replay(record)
        verdict.corrections.extend(_corrections(positions, actions))
        moves = len(actions) - len(verdict.corrections)
        also = f" and {counted(len(verdict.corrections), 'correction')}" * (moves < len(actions))
        verdict.checked.append(
            f"{counted(moves, 'move')}{also}: all legal, and they give the saved state"
        )
    _check_dice(record, verdict)
    return verdict


def _corrections(positions: list[State], actions: list[Action]) -> Iterator[Correction]:
    for before, action in zip(positions, actions, strict=False):
        if isinstance(action, Correct):
            _, (event, *_) = correct(before, action)
            assert isinstance(event, Corrected)
            yield Correction(before.turn, event)


class _Recorded:
    """Chance that gives back one step's recorded draws."""

    def __init__(self, step: Step) -> None:
        self.left = list(step.draws)

    def numbers(self, turn: int, purpose: str, bounds: Sequence[int]) -> tuple[int, ...]:
        draw = self.left.pop(0) if self.left else None
        if draw is None or (draw.turn, draw.purpose, draw.bounds) != (turn, purpose, tuple(bounds)):
            raise RecordError(f"The export lacks the {purpose} of turn {turn}.")
        if len(draw.numbers) != len(bounds) or not all(
            0 <= number < bound for number, bound in zip(draw.numbers, bounds, strict=True)
        ):
            raise RecordError(f"The {purpose} of turn {turn} could not have been drawn.")
        return draw.numbers


def replay(record: Record) -> tuple[list[State], list[Action]]:
    """Every position, and the actions between them. Raises `RecordError` if they do not add up."""
    positions, actions = replay_as_played(record)
    return [*positions[:-1], _after_forfeits(record, positions[-1])], actions


def _after_forfeits(record: Record, end: State) -> State:
    seats = next((step.forfeits for step in record.steps if step.forfeits), ())
    return forfeit(end, seats)[0] if seats else end


def replay_as_played(record: Record) -> tuple[list[State], list[Action]]:
    """As `replay`, but the game ends as it did on the board, before anybody forfeited."""
    positions: list[State] = []
    actions: list[Action] = []
    for number, step in enumerate(record.steps):
        chance = _Recorded(step)
        try:
            if not positions:
                players, last_turn = len(record.seats), record.state.last_turn
                positions.append(new_game(record.board, players, chance, last_turn=last_turn))
            elif step.move != IMPORT:
                actions.append(_action(step, positions[-1]))
                positions.append(apply(positions[-1], step.seat, actions[-1], chance)[0])
        except IllegalAction as illegal:
            raise RecordError(f"Move {number}, {step.move[:60]!r}, is illegal: {illegal}") from None
        if step.forfeits and not positions[-1].result:
            raise RecordError(f"Move {number} has forfeits, but does not end the game.")
        if chance.left:
            raise RecordError(f"Move {number} has dice or draws that it did not call for.")
    end = _after_forfeits(record, positions[-1]).position if positions else None
    if end is None or _unordered(end) != _unordered(record.state):
        raise RecordError("The moves do not lead to the saved state.")
    return positions, actions


def with_order_of_leaving(record: Record) -> Record:
    """The record, with who outlasted whom taken from its moves: its state need not say."""
    if sum(player.out for player in record.state.players) > 1:
        with suppress(RecordError):  # An export opens even if its moves no longer replay.
            return replace(record, state=replay(record)[0][-1].position)
    return record


def _unordered(state: Position) -> Position:
    return replace(state, players=tuple(replace(each, outlasted=0) for each in state.players))


def _action(step: Step, state: State) -> Action:
    action = parse_action(step.move, state)
    return Correct(action.change, step.reason or "") if isinstance(action, Correct) else action


def _check_dice(record: Record, verdict: Verdict) -> None:
    imports = [index for index, step in enumerate(record.steps) if step.move == IMPORT]
    if record.state.result:  # An import after the ending excuses nothing: the secret was out.
        ending = max(index for index, step in enumerate(record.steps) if step.move != IMPORT)
        imports = [index for index in imports if index < ending]
    for number, (hash_, secret) in enumerate(map(astuple, record.seals)):
        steps = [index for index, step in enumerate(record.steps) if step.seal == number]
        if not steps:
            continue
        if secret is None:
            if imports and steps[-1] < imports[-1]:
                verdict.unchecked.append(
                    "the dice from before an import, whose secret stayed behind"
                )
            elif record.state.result:
                raise RecordError("The game is over, but the export withholds its dice secret.")
            else:
                verdict.unchecked.append("the dice, whose secret is sealed until the game ends")
            continue
        if fingerprint(secret) != hash_:
            raise RecordError("The dice secret does not match its hash.")
        for draw in (draw for index in steps for draw in record.steps[index].draws):
            if SecretChance(secret).numbers(draw.turn, draw.purpose, draw.bounds) != draw.numbers:
                raise RecordError(
                    f"The secret does not give the {draw.purpose} of turn {draw.turn}."
                )
        verdict.checked.append(f"the dice. The channel should show this hash: {hash_}")
