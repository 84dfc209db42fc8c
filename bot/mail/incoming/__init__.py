"""From a mail's bytes to what a person wrote in it. It touches no network or database."""

from typing import NamedTuple

MOST_BYTES = 5_000_000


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
    raise NotImplementedError
