"""From a mail's bytes to what a person wrote in it. It touches no network or database."""

from typing import NamedTuple

from bot.mail.incoming import automatic, bounces, headers, mime
from bot.mail.incoming.body import body_lines
from bot.mail.incoming.writing import read_writing

MOST_BYTES = 5_000_000

_TOO_BIG = f"I read mails of up to {MOST_BYTES // 1_000_000} MB. {mime.SEND_LESS}"


class Reply(NamedTuple):
    """Nothing in it is proven, its sender least of all."""

    sender: str
    """One address, in lower case."""
    name: str
    """The sender's display name, which may be empty."""
    message_id: str
    """If the mail has none, a digest of it."""
    subject: str
    key: str | None
    """In lower case."""
    lines: list[str]
    """What the person wrote, trimmed, with one empty line between paragraphs."""
    problem: str | None = None
    """Why it was not read, as a sentence for its sender."""


class Bounce(NamedTuple):
    """A report that one of our mails could not be delivered, and never will be."""

    key: str


def read_mail(data: bytes, own_address: str, size: int) -> Reply | Bounce | None:
    """None for whatever must be neither answered nor obeyed.

    Of a mail whose `size` is over `MOST_BYTES`, the data need be only the headers.
    """
    head, own_address = mime.parse_head(data), own_address.lower()
    if head is None:
        return None
    if automatic.is_from_a_mail_system(head):
        key = bounces.failed_key(head, data)
        return Bounce(key) if key else None
    sender = headers.sender(head)
    if sender is None or sender.address == own_address:
        return None
    subject, key = headers.subject(head), headers.answered_key(head)
    reply = Reply(sender.address, sender.name, headers.message_id(head, data), subject, key, [])
    # Apple Mail marks the mail that its Unsubscribe button sends as automatic.
    if stop_key := headers.stop_key(subject):
        return reply._replace(key=stop_key, lines=["stop"])
    if automatic.is_automatic(head, sender.address):
        return None
    if max(size, len(data)) > MOST_BYTES:
        return reply._replace(problem=_TOO_BIG)
    try:
        writing = read_writing(body_lines(mime.parse(data)), own_address)
    except mime.Unreadable as problem:
        return reply._replace(problem=str(problem))
    return reply._replace(key=writing.own_key or key or writing.quoted_key, lines=writing.lines)
