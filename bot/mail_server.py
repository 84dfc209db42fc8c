"""Where a mail server is, and how it is reached."""

import re
from ipaddress import ip_address
from typing import Literal, NamedTuple
from urllib.parse import unquote, urlsplit

_PORTS = {"imaps": 993, "imap": 143, "smtps": 465, "smtp": 587}
_HOST = re.compile(r"([\w-]{1,63}\.)*[\w-]{1,63}\.?|[\da-f:.]*:[\da-f:.]+")


class MailServer(NamedTuple):
    host: str
    port: int
    user: str
    """Empty if the URL names none."""
    starts_with_tls: bool
    """Otherwise it is asked for STARTTLS."""
    may_lack_tls: bool

    def __str__(self) -> str:
        return f"{self.host} port {self.port}"


def mail_server(url: str, protocol: Literal["imap", "smtp"]) -> MailServer:
    """The `ValueError` for a bad URL does not repeat it, as it may hold a password."""
    unusable = ValueError(f"give a URL like {protocol}s://user@{protocol}.example.org")
    if ":" in url.partition("://")[2].rpartition("@")[0]:
        raise ValueError("leave the password out of the URL, and give it as mail_password")
    try:
        parts = urlsplit(url)
        host, port, user = parts.hostname or "", parts.port, unquote(parts.username or "")
    except ValueError:
        raise unusable from None
    has_more = parts.path.strip("/") or parts.query or parts.fragment
    if parts.scheme not in (protocol, f"{protocol}s") or has_more:
        raise unusable
    if not (_HOST.fullmatch(host) and user.isprintable()):
        raise unusable
    is_tls = parts.scheme != protocol
    return MailServer(host, port or _PORTS[parts.scheme], user, is_tls, _is_loopback(host))


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
