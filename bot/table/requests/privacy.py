"""What is stored about people, whom to ask about it, and erasing oneself."""

from bot.settings import Settings
from bot.table import erasure
from bot.table.cooldowns import Effort
from bot.table.messages import Button, Caller, Message, Stamp, Tone
from bot.table.table import Table
from bot.table.wording.text import escape

_STORED = """\
**What I store about you**
- In each game: your Discord id and display name, your moves and votes, when you made them, and \
your result.
- Your private plans and notes.
- What you gave `/remind` and `/away`, such as your time zone.
I read no chat messages. All of it is kept until you or the host erase it."""


async def privacy(table: Table, caller: Caller) -> Message:
    text = "\n".join([_STORED, "", *_about_the_host(table.settings)])
    return Message(text, [[Button("Erase me", "erase-me", Tone.DANGER)]], Stamp(game=0))


async def erase_caller(table: Table, caller: Caller) -> Message:
    table.spend(caller, Effort.RECORD)
    if caller.is_sure:
        await erasure.erase(table, caller.user_id, [caller.name], rewrite_file=False)
        return Message(
            "✓ You are erased. Messages already in Discord stay, as do the host's earlier backups."
        )
    traces = await erasure.traces_of(table, caller.user_id)
    if not (traces.games or traces.servers):
        return Message("I have nothing stored about you.")
    seats = " A computer takes each of your seats, and your results go." if traces.names else ""
    return Message(
        f"Erase all that I store about you, on every server?{seats} **This cannot be undone.**",
        [[Button("Erase everything", "sure erase-me", Tone.DANGER), Button("Keep it", "dismiss")]],
        Stamp(game=0),
        is_question=True,
    )


def _about_the_host(settings: Settings) -> list[str]:
    contact = "To report a problem, ask this server's moderators who hosts me."
    if settings.contact:
        contact = f"To report a problem or ask about your data, contact {escape(settings.contact)}"
    policy = [f"The host's privacy policy: <{settings.privacy_policy}>"]
    return [contact, *policy] if settings.privacy_policy else [contact]
