"""Why a moderator stepped in, in their own words."""

from bot.record.format import REASON_LENGTH
from bot.table.messages.people import one_line
from bot.table.messages.refusals import Refusal


def read_reason(text: str) -> str:
    if len(text) > REASON_LENGTH:
        raise Refusal(
            f"A reason can have up to {REASON_LENGTH} characters, and that has {len(text)}."
        )
    if not (reason := one_line(text).strip()):
        raise Refusal("That reason is blank. Type a few words.")
    return reason


def because(reason: str | None) -> str:
    """To follow a sentence."""
    return f" Reason: “{reason}”" if reason else ""
