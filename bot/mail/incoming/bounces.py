"""Finding which of our mails, if any, a mail system has given up on."""

import re
from contextlib import suppress
from email.message import Message

from bot.mail.incoming import headers, mime
from bot.mail.incoming.body import body_lines
from bot.mail.keys import KEY

_RETURNED_ID = re.compile(rf"message-id:\s{{0,20}}<({KEY.pattern})@".encode(), re.IGNORECASE)
_RETURNED_MAIL = re.compile(r"^[> ]*(received|return-path|message-id):", re.I | re.MULTILINE)
_DELAY = re.compile(
    r"\bdelay|only a warning|warning (message )?only|not yet been|still (being|try)"
    r"|will (be )?(retr|continue|keep)",
    re.IGNORECASE,
)
_FAILURE = re.compile(
    r"(?<![.\d])(5\.\d\.\d{1,3}|55\d)\b(?!\.\d)|permanent|fatal|given up|returned mail"
    r"|undeliver|(delivery|mail) (has )?fail|failure notice|\(failure\)|failed mail"
    r"|(not|n't) be delivered|(unable|not able) to deliver|user unknown|unknown user",
    re.IGNORECASE,
)


def failed_key(head: Message, data: bytes) -> str | None:
    """None for a delay, a success, and a report on anybody else's mail."""
    report, notice = head, ""
    with suppress(mime.Unreadable):  # Then the headers may be enough.
        report = mime.parse(data)
        notice = "\n".join(body_lines(report))
    if not _has_failed(report, notice):
        return None
    returned = _RETURNED_ID.search(data) or _RETURNED_ID.search(notice.encode())
    return returned[1].decode().lower() if returned else headers.answered_key(head)


def _has_failed(report: Message, notice: str) -> bool:
    kinds = {part.get_content_subtype() for part in mime.children(report)}
    if kinds & {"disposition-notification", "feedback-report"}:
        return False
    if actions := [part["Action"].lower() for part in report.walk() if "Action" in part]:
        return any(action.startswith(("fail", "error")) for action in actions)
    if "X-Failed-Recipients" in report:
        return True
    words = f"{headers.subject(report)}\n{_RETURNED_MAIL.split(notice, maxsplit=1)[0]}"
    return bool(_FAILURE.search(words)) and not _DELAY.search(words)
