"""Ways for a request to go wrong."""

import asyncio
import re
from dataclasses import dataclass

from aiohttp import web


def error(status, code=0):
    body = {"code": code, "message": "The stand-in says no"}
    if status == 429:
        body |= {"retry_after": 0.05, "global": False}
    # Without Via, discord.py takes a 429 for a ban by Cloudflare.
    return reply(body, status, Via="1.1 google")


def reply(body, status=200, **headers):
    response = web.json_response(body, status=status, headers=headers)
    response.charset = None  # discord.py compares the whole Content-Type.
    return response


@dataclass
class Fault:
    request: str
    """A pattern for the method and path, such as `POST /channels/1/messages`."""
    status: int | None = None
    code: int = 0
    raw: bytes | None = None
    """Write these bytes in place of a response, and hang up."""
    delay: float = 0
    held_until: asyncio.Event | None = None
    after_acting: bool = False
    """Discord does what was asked, and only its response suffers."""
    times: float = 1
    hits: int = 0

    def applies_to(self, line):
        return self.hits < self.times and re.fullmatch(self.request, line)

    async def strike(self, request, handler):
        self.hits += 1
        response = await handler(request) if self.after_acting else None
        await asyncio.sleep(self.delay)
        if self.held_until:
            await self.held_until.wait()
        if self.raw is not None:
            request.transport.write(self.raw)
            request.transport.close()
            return web.Response()
        if self.status:
            return error(self.status, self.code)
        return response if self.after_acting else await handler(request)
