"""Taking a game out of the database as a file, and bringing one in."""

import asyncio
from collections.abc import Sequence

from msgspec import json

from bot.record.format import IMPORT, START, Past, Record, Seal, Seat, Step, write_record
from bot.record.reading import MOST_BYTES, RecordError, read_record
from bot.storage.models import Decider, StepKind, StepRow
from bot.storage.packing import pack, unpack
from bot.table.cooldowns import Effort
from bot.table.game import Game, new_secret
from bot.table.history import draws_of
from bot.table.messages import Attachment, Caller, Message, Refusal, Upload, require_moderator
from bot.table.news import News
from bot.table.requests.seating import Newcomer, require_seatable
from bot.table.seats import add_seat
from bot.table.story import Moment
from bot.table.table import Table
from bot.table.wording.results import final_standings
from bot.table.wording.text import bold, escape, tidy_name
from engine.chance import fingerprint
from engine.events import TurnBegan
from engine.text import listed
from render import SeatColour


async def export(table: Table, caller: Caller) -> Message:
    table.spend(caller, Effort.RECORD)
    async with table.look(caller) as game:
        record = await _record_of(game)
    data = await table.thinker.search(caller.guild_id, write_record, record)
    file = Attachment("game.json", data, "This game of Everest, as JSON.")
    return Message(f"Here is the game, up to turn {record.state.turn}.", attachment=file)


async def import_game(
    table: Table, caller: Caller, file: Upload, people: Sequence[Newcomer | None]
) -> Message:
    """`people` go by seat. A computer keeps its seat unless a person is named for it."""
    require_moderator(caller)
    table.spend(caller, Effort.RECORD)
    try:
        record = await asyncio.to_thread(read_record, await file.read(MOST_BYTES, "2 MB"))
    except RecordError as error:
        raise Refusal(escape(str(error))) from error
    _require_a_player_for_each_seat(record, people)
    state = record.state.on(record.board)
    async with table.create(caller, record.board) as game:
        for seat, person in zip(record.seats, people, strict=False):
            if person:
                require_seatable(person, [each.user_id for each in game.seats])
                add_seat(game, person.name, SeatColour(seat.colour), user_id=person.user_id)
            else:
                add_seat(game, seat.name, SeatColour(seat.colour), computer=seat.computer)
        game.row.attended_turn = state.turn
        game.row.rules = record.rules
        game.row.past = pack(json.encode(Past(record.seals, record.steps)))
        game.story.say(f"{caller.as_moderator} brings in a game at turn {state.turn}.")
        game.story.say(f"Its players: {listed(map(bold, game.names))}.")
        if state.result:
            game.row.secrets = [new_secret()]  # Nothing will draw on it, so it is not announced.
            for line in (game.narrator.outcome(state.result), *final_standings(state, game.names)):
                game.story.say(line)
        else:
            game.draw_secret()
        events = [TurnBegan(state.turn, state.order)]
        game.add_step(StepKind.START, Decider.TABLE, caller.user_id, state, events)
        game.story.show("restored", Moment(game.row.revision))
        game.report(News.SEATED, *(seat.user_id for seat in game.seats))
        game.ask_afresh()
    return Message(f"✓ The game is loaded, at turn {state.turn}.")


def _require_a_player_for_each_seat(record: Record, people: Sequence[Newcomer | None]) -> None:
    seats = list(zip(record.seats, people, strict=False))
    if any(people[len(seats) :]) or not all(person or seat.computer for seat, person in seats):
        wanted = (
            f"`seat{number}` for {bold(tidy_name(seat.name))}" + " (optional)" * bool(seat.computer)
            for number, seat in enumerate(record.seats, start=1)
        )
        raise Refusal(f"That game has {len(seats)} seats. Say who takes each: {listed(wanted)}.")
    if not any(people):
        raise Refusal("Only computers play in that game. Give a person a seat, with `seat1`.")


async def _record_of(game: Game) -> Record:
    state, secrets = game.state, game.row.secrets
    revealed = secrets if state.result else secrets[:-1]
    seals = (Seal(fingerprint(each), each if each in revealed else None) for each in secrets)
    past = json.decode(unpack(game.row.past), type=Past) if game.row.past else Past((), ())
    rows = game.history.each_step(await game.history.line())
    return Record(
        rules=game.row.rules,
        board=game.board,
        seats=tuple(Seat(seat.name, seat.colour, seat.computer) for seat in game.seats),
        seals=(*past.seals, *seals),
        steps=(*past.steps, *[_step(row, past) async for row in rows]),
        state=state.position,
    )


def _step(row: StepRow, past: Past) -> Step:
    draws = draws_of(row)
    move = row.action or (IMPORT if past.steps else START)
    return Step(move, row.seat, draws, len(past.seals) + row.secret if draws else None)
