"""What every request must pass, and the headers that every response carries."""

import asyncio
from base64 import b64encode
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import timedelta
from hashlib import sha256
from ipaddress import IPv6Address, IPv6Network, ip_address
from urllib.parse import urlsplit

from aiohttp import web
from aiohttp.typedefs import Handler

from bot.fronts.web.markup import STYLE
from bot.limits import Allowance
from bot.table import Table

EDITOR = "editor"
MOST_BYTES = 32_768
MOST_BYTES_OF_A_DRAFT = 393_216
"""Room for the largest board file, in Base64."""
MOST_PAGES, MOST_PAGES_OF_A_CLIENT = 5_000, 200
PAGES = -1
"""All pages take their turns at the workers as if they were one server."""

_MOST_REQUESTS, _PERIOD = 300, timedelta(seconds=10)
_MOST_AT_WORK, _MOST_QUEUED = 4, 200


def policy(style: str, images: str = "'self'") -> str:
    """The content security policy of a page that holds that style sheet."""
    digest = b64encode(sha256(style.encode()).digest()).decode()
    return (
        f"default-src 'none'; script-src 'self'; style-src 'sha256-{digest}'; img-src {images}; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    )


_DEFAULT_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": policy(STYLE),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}


class Guards:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._allowance = Allowance(_MOST_REQUESTS, _PERIOD)
        self._room, self._queued = asyncio.Semaphore(_MOST_AT_WORK), 0

    @web.middleware
    async def check(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """Refuse a request that is one too many, too large, or sent by another site."""
        client, now = client_of(request), self._table.clock()
        if seconds := self._allowance.seconds_to_wait(client, now):
            text = f"That is a lot of requests. Try again in {seconds} s."
            raise web.HTTPTooManyRequests(text=text, headers={"Retry-After": str(seconds)})
        self._allowance.use(client, now)
        if (request.content_length or 0) > (most := most_bytes(request)):
            raise too_long(most)
        if request.method == "POST" and not self._is_from_our_page(request):
            address = self._table.settings.web_url
            raise web.HTTPForbidden(text=f"Only the game's own page, at {address}, can do that.")
        return await handler(request)

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        """Wait for a turn at the table. Pages take only a few at once, and after any commands."""
        if self._queued >= _MOST_QUEUED:
            raise too_busy()
        self._queued += 1
        try:
            async with self._room:
                await self._table.priority.wait_for_commands()
                yield
        finally:
            self._queued -= 1

    def _is_from_our_page(self, request: web.Request) -> bool:
        """No form can send JSON, and another site's script is never allowed to."""
        ours = urlsplit(self._table.settings.web_url).netloc.removesuffix(":443"), request.host
        origin = request.headers.get("Origin")
        is_ours = origin is None or origin.partition("://")[2] in ours
        return is_ours and request.content_type == "application/json"


@web.middleware
async def only_this_machine(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Refuse another site whose name leads here, where there is no secret address to stop it."""
    if request.host.partition(":")[0] not in ("127.0.0.1", "localhost"):
        raise web.HTTPForbidden(text="Open the editor at 127.0.0.1, as the terminal says.")
    return await handler(request)


def most_bytes(request: web.Request) -> int:
    is_a_draft = "address" not in request.match_info and request.rel_url.parent.name == EDITOR
    return MOST_BYTES_OF_A_DRAFT if is_a_draft else MOST_BYTES


def too_long(most: int) -> web.HTTPException:
    text = f"That is too long. A request can have up to {most:,} bytes."
    return web.HTTPRequestEntityTooLarge(most, most + 1, text=text)


def too_busy() -> web.HTTPException:
    text = "I am very busy. Try again in a moment."
    return web.HTTPServiceUnavailable(text=text, headers={"Retry-After": "5"})


def client_of(request: web.Request) -> str:
    """The address that a request is from. Only a proxy nearby is believed when it names another."""
    peer, forwarded = request.remote or "", request.headers.getall("X-Forwarded-For", [])
    if forwarded and peer and not ip_address(peer).is_global:
        peer = forwarded[-1].rpartition(",")[2].strip()[:45]
    with suppress(ValueError):
        address = IPv6Address(peer)  # Whoever has one of these has its whole network.
        return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))
    return peer


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    for name, value in _DEFAULT_HEADERS.items():
        response.headers.setdefault(name, value)
    response.headers["Server"] = "Everest"
