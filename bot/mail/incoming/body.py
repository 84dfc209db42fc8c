"""A mail's body as lines of text, in which a quoted line starts with `>`."""

from email.message import Message

from bot.mail.incoming import mime
from bot.mail.incoming.characters import one_line
from bot.mail.incoming.flowed import unflowed
from bot.mail.incoming.markup import html_lines

MOST_TEXT_LINES = 5_000


def body_lines(mail: Message) -> list[str]:
    part = _body(mail)
    if part is None:
        return []
    text = mime.text_of(part)
    if part.get_content_subtype() == "html":
        lines = html_lines(text)
    elif _parameter(part, "format") == "flowed":
        lines = unflowed(text.splitlines(), delete_space=_parameter(part, "delsp") == "yes")
    else:
        lines = text.splitlines()
    return [one_line(line) for line in lines[:MOST_TEXT_LINES]]


def _body(part: Message) -> Message | None:
    """Never an attached mail's.

    Of alternatives it is the last, which is the HTML. That shows where a quotation or signature
    starts, and its lines are neither wrapped nor run together as the plain text's may be.
    """
    if part.get_content_disposition() == "attachment":
        return None
    if part.get_content_type() in ("text/plain", "text/html"):
        return part
    children = mime.children(part) if part.get_content_maintype() == "multipart" else []
    if part.get_content_subtype() == "alternative":
        children.reverse()
    return next((body for body in map(_body, children) if body is not None), None)


def _parameter(part: Message, name: str) -> str:
    return str(part.get_param(name)).lower()
