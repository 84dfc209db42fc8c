"""Reading a request's JSON, and writing JSON and compressed responses."""

import asyncio
from typing import TypeVar

from aiohttp import web
from aiohttp.http import HttpProcessingError
from markupsafe import Markup
from msgspec import DecodeError, json

from bot.fronts.web.guards import most_bytes, too_long

Body = TypeVar("Body")

_SECONDS_TO_SEND = 10

encoder = json.Encoder(enc_hook=str.__str__)  # To write Markup as the string that it is.


def as_json(value: object) -> web.Response:
    return compressed(web.Response(body=encoder.encode(value), content_type="application/json"))


def in_a_script(value: object) -> Markup:
    """JSON for a script element, which a "<" could end."""
    return Markup(encoder.encode(value).decode().replace("<", "\\u003c"))


def compressed(response: web.Response) -> web.Response:
    response.enable_compression()
    return response


async def read_json(request: web.Request, kind: type[Body]) -> Body:
    most = most_bytes(request)
    try:
        async with asyncio.timeout(_SECONDS_TO_SEND):
            return json.decode(await request.clone(client_max_size=most).read(), type=kind)
    except TimeoutError:
        raise web.HTTPRequestTimeout(text="That took too long to arrive. Try again.") from None
    except web.HTTPRequestEntityTooLarge:
        raise too_long(most) from None
    except (web.RequestPayloadError, HttpProcessingError, ConnectionError):
        raise web.HTTPBadRequest(text="That request did not arrive whole. Try again.") from None
    except (DecodeError, UnicodeError, RecursionError) as error:
        raise web.HTTPBadRequest(text=f"I cannot read that request: {error}") from None
