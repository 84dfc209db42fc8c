"""What one kind of database would refuse or change, and the other not."""

from dataclasses import replace

from bot.table.requests import notes
from tests.bot.storage.helpers import ANN, BO, contents, started


async def test_no_character_stops_a_save(table, address):
    await started(table, replace(ANN, name="A\0nn 🏔️"), BO)
    await notes.notes(table, BO, "a\0b")
    async with table.open(BO) as game:
        game.story.say("nul\0 and half \ud83c of a pair")

    rows = await contents(address)
    assert rows["seat"][0]["name"] == "Ann 🏔️"
    assert rows["note"][0]["text"] == "ab"
    assert "nul and half ? of a pair" in [post["text"] for post in rows["post"]]
