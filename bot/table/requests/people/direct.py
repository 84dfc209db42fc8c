"""Acting on a game from a direct message, which belongs to no server or channel."""

from contextlib import suppress

from bot.storage.kinds import Status
from bot.table.messages.people import Caller, Person, Stamp
from bot.table.messages.refusals import Refusal
from bot.table.table import Table


async def as_if_at_the_table(table: Table, person: Person, stamp: Stamp) -> Caller:
    """Only while they have a seat, since nothing here shows that they may see the channel."""
    with suppress(Refusal):  # Otherwise a forged button would show which games there are.
        game = await table.game(stamp.game)
        seat = game.seats.number_of(person)
        if seat is not None and game.status is Status.RUNNING:
            return Caller(person, game.seats[seat].name, game.server, game.channel)
    raise Refusal("That game is over, or you no longer have a seat in it.")
