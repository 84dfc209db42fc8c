"""A player's private notes on a game."""

from bot.storage.models import NoteRow
from bot.table.messages import Caller, Message, Refusal
from bot.table.table import Table
from bot.table.wording.text import escape, one_line

LONGEST_NOTES = 3000


async def notes(
    table: Table, caller: Caller, add: str | None = None, clear: bool = False
) -> Message:
    async with table.open(caller) as game:
        row = await game.session.get(NoteRow, (game.row.id, caller.user_id))
        if row is None and game.seat_of(caller.user_id) is None:
            raise Refusal("Notes are for this game's players.")
        row = row or NoteRow(game_id=game.row.id, user_id=caller.user_id, text="")
        lines = [] if clear else row.text.splitlines()
        text = "\n".join(filter(None, [*lines, one_line(add or "")]))
        if len(text) > LONGEST_NOTES:
            raise Refusal(
                f"Your notes can hold {LONGEST_NOTES:,} characters. Use `clear` to make room."
            )
        row.text = text
        game.session.add(row)
    if not text:
        return Message(
            "You have no notes on this game. `/notes add:` keeps one, for your eyes only."
        )
    return Message("\n".join(["**Your notes**", *(f"- {escape(n)}" for n in text.splitlines())]))
