"""Replies to a mail as we really write it, so that the two sides cannot drift apart."""

from datetime import UTC, datetime
from urllib.parse import parse_qs, urlsplit

import pytest

from bot.mail.outgoing import Envelope, compose
from bot.mail.outgoing.headers import reply_link
from bot.table.messages.message import Message
from tests.bot.mail.incoming.samples import BOT, KEY, MARKER, mail, read

ENVELOPE = Envelope(
    BOT, "ann@home.test", KEY, "Everest", "game1", None, datetime(2027, 1, 4, tzinfo=UTC), UTC, None
)
OURS = compose(ENVELOPE, Message("pass\n\nresign"))


@pytest.mark.parametrize(("subtype", "gap"), [("plain", "\n"), ("html", "<br>")])
def test_our_text_is_not_read_even_when_pasted_bare(subtype, gap):
    original, kind = OURS.get_body([subtype]).get_content(), f"text/{subtype}"
    reply = read(mail(f"bid 3{gap}{original}", kind))
    assert (reply.key, reply.lines) == (KEY, ["bid 3"])
    assert read(mail(original.replace(MARKER, ""), kind)).lines == []


def test_our_links_are_understood():
    (body,) = parse_qs(urlsplit(reply_link(ENVELOPE, "bid 3")).query)["body"]
    (subject,) = parse_qs(urlsplit(OURS["List-Unsubscribe"].strip("<>")).query)["subject"]
    move, stop = read(mail(body)), read(mail("", Subject=subject))
    assert (move.key, move.lines) == (KEY, ["bid 3"])
    assert (stop.key, stop.lines) == (KEY, ["stop"])


def test_our_mail_is_ignored_even_under_another_address():
    assert read(OURS.as_bytes().replace(BOT.encode(), b"alias@club.test")) is None
