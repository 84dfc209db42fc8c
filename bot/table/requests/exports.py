"""Taking a game out of the database as a file."""

from bot.record.format import Record, Seal, Seat, Step, write_record
from bot.storage.models import StepRow
from bot.table.game import Game
from bot.table.history import draws_of
from bot.table.messages import Attachment, Caller, Message
from bot.table.table import Table
from engine.chance import fingerprint
from engine.game import RULES_VERSION


async def export(table: Table, caller: Caller) -> Message:
    async with table.look(caller) as game:
        record = await _record_of(game)
    file = Attachment("game.json", write_record(record), "This game of Everest, as JSON.")
    return Message(f"Here is the game, up to turn {record.state.turn}.", attachment=file)


async def _record_of(game: Game) -> Record:
    state, secrets = game.state, game.row.secrets
    revealed = secrets if state.result else secrets[:-1]
    return Record(
        rules=RULES_VERSION,
        board=game.board,
        seats=tuple(Seat(seat.name, seat.colour, seat.computer) for seat in game.seats),
        seals=tuple(
            Seal(fingerprint(each), each if each in revealed else None) for each in secrets
        ),
        steps=tuple(map(_step, await game.history.steps(await game.history.line()))),
        state=state.position,
    )


def _step(row: StepRow) -> Step:
    draws = draws_of(row)
    return Step(row.action or "start", row.seat, draws, row.secret if draws else None)
