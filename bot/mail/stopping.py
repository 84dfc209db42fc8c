"""Ceasing to write to somebody, because they ask or because their mail bounces."""

from contextlib import suppress

from bot.mail.model import contacts
from bot.mail.model.contacts import Contact
from bot.table.messages.refusals import DamagedGame
from bot.table.model.news import News
from bot.table.table import Table


async def stop(table: Table, contact: Contact) -> None:
    if not contact.is_stopped:
        async with table.database.writing() as session:
            await contacts.set_stopped(session, contact, True)
        await _tell_their_games(table, contact, "has asked me to send no more mail")


async def note_bounce(table: Table, key: str) -> None:
    async with table.database.writing() as session:
        stopped = await contacts.count_bounce(session, key)
    if stopped:
        await _tell_their_games(table, stopped, "is not getting my mail, so I have stopped writing")


async def note_reply(table: Table, contact: Contact) -> None:
    """One with a key shows that mail reaches them, and that they want it."""
    async with table.database.writing() as session:
        await contacts.set_stopped(session, contact, False)
    if contact.is_stopped:
        await _tell_their_games(table, contact, "is getting my mail again", is_trouble=False)


async def _tell_their_games(
    table: Table, contact: Contact, what: str, *, is_trouble: bool = True
) -> None:
    async with table.database.reading() as session:
        games = await contacts.unfinished_games(session, contact.person)
    for game_id in games:
        with suppress(DamagedGame):
            async with table.open(game_id) as game:
                if (seat := game.seats.number_of(contact.person)) is None:
                    continue
                game.journal.say("📭 " if is_trouble else "📬 ", game.who(seat), f" {what}.")
                if is_trouble and contact.person in game.people_playing:
                    others = (each for each in game.people_playing if each != contact.person)
                    game.journal.report(News.OUT_OF_TOUCH, *others)
                await table.save(game)
