"""What people may call a game or a league."""

from bot.table.messages.people import one_line
from bot.table.messages.refusals import Refusal

TITLE_LENGTH = 60


def read_title(text: str) -> str:
    if len(text) > TITLE_LENGTH:
        raise Refusal(
            f"A title can have up to {TITLE_LENGTH} characters, and that has {len(text)}."
        )
    if not (title := one_line(text).strip()):
        raise Refusal("That title is blank. Type a few words.")
    return title
