"""Serving pages until told to stop: for a host's games, or for one game on this machine."""

import asyncio
import logging
import socket
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from hashlib import sha256
from importlib.resources import files
from urllib.parse import urlsplit

from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler

from bot.delivery.scheduler import Scheduler
from bot.failures import explain
from bot.features import pages
from bot.fronts.web.editor import Editing, Editor
from bot.fronts.web.guards import MOST_PAGES, Guards, add_headers, only_this_machine
from bot.fronts.web.markup import templates
from bot.fronts.web.posts import Posts
from bot.fronts.web.requests import Requests
from bot.fronts.web.visits import Visits
from bot.fronts.web.watching import Watch
from bot.messages.refusals import Refusal
from bot.messages.spans import plain
from bot.settings import SettingsError
from bot.storage.database import Receipt
from bot.storage.errors import StorageError
from bot.table import Table

log = logging.getLogger(__name__)

_SECONDS_TO_FINISH = 5
_TYPES = {"js": "text/javascript", "css": "text/css", "svg": "image/svg+xml"}
_FILES = {
    f"{folder}{each.name}": each.read_text("utf-8")
    for folder in ("", "editor/")
    for each in (files(__package__) / "static" / folder).iterdir()
    if each.is_file()
}
_STATIC = f"static/{sha256(repr(sorted(_FILES.items())).encode()).hexdigest()[:10]}"
"""The folder's name changes with its files, so that browsers may keep them for good."""
templates.globals |= {"static": _STATIC, "files": sorted(_FILES)}


def _is_our_fault(record: logging.LogRecord) -> bool:
    """Anyone can send something that is not HTTP, and must not fill the host's log by it."""
    error = record.exc_info[1] if record.exc_info else None
    return not isinstance(error, HttpProcessingError | web.RequestPayloadError)


log.addFilter(_is_our_fault)


async def serve(table: Table, scheduler: Scheduler, stop: asyncio.Event) -> None:
    assert table.settings.web_listener
    host, port = table.settings.web_listener
    _allow_many_connections()
    async with serving(table, listener_at(host, port, "Set web_port or web_host to another.")):
        log.info("Serving pages for %s on %s port %d", table.settings.web_url, host, port)
        await stop.wait()


def listener_at(host: str, port: int, advice: str) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        reason = (error.strerror or str(error)).partition(" (while")[0]
        raise SettingsError(f"I cannot listen on {host} port {port}: {reason}. {advice}") from None


@asynccontextmanager
async def serving(
    table: Table, listener: socket.socket, *, is_local: bool = False, editing: Editing | None = None
) -> AsyncIterator[None]:
    watch = Watch(table)
    # No access log is kept, as a game's address is a secret.
    runner = web.AppRunner(
        application(table, watch, is_local=is_local, editing=editing),
        access_log=None,
        logger=log,
        auto_decompress=False,
        shutdown_timeout=_SECONDS_TO_FINISH,
    )
    await runner.setup()
    watching = asyncio.create_task(watch.run())
    try:
        await web.SockSite(runner, listener, backlog=1024).start()
        yield
    finally:
        watching.cancel()
        await runner.cleanup()


def application(
    table: Table, watch: Watch, *, is_local: bool = False, editing: Editing | None = None
) -> web.Application:
    guards = Guards(table)
    visits = Visits(table, is_local=is_local)
    requests, posts = Requests(table, guards, visits, watch), Posts(table, guards, visits)
    editor = Editor(table, guards, editing, is_local=is_local)
    middlewares = [_send, guards.check, _explain, *([only_this_machine] if editing else [])]
    app = web.Application(middlewares=middlewares)
    app.on_response_prepare.append(add_headers)

    async def health(request: web.Request) -> web.Response:
        async with guards.turn():
            await pages.game_at(table, "")
        return web.Response(text="ok\n")

    # A proxy may pass a path's prefix on, or strip it.
    for prefix in {"", urlsplit(table.settings.web_url).path}:
        game = f"{prefix}/g/{{address:[A-Za-z0-9]{{1,64}}}}"
        app.add_routes([*requests.routes(game), *posts.routes(game), *editor.routes(prefix)])
        app.router.add_get(f"{prefix}/healthz", health)
        app.router.add_get(f"{prefix}/static/{{release}}/{{name:.+}}", _static)
        app.router.add_get(f"{prefix}/", _front_door)
    return app


@web.middleware
async def _send(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Send a response and drop its body, which aiohttp would keep all through the next wait."""
    response = await handler(request)
    if isinstance(response, web.Response):
        with suppress(ConnectionError):
            await response.prepare(request)
            await response.write_eof()
        response.body = None
    return response


@web.middleware
async def _explain(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except (Refusal, StorageError) as error:
        raise web.HTTPServiceUnavailable(text=plain(explain(error, Receipt()).words)) from None


async def _static(request: web.Request) -> web.Response:
    if (name := request.match_info["name"]) not in _FILES:
        raise web.HTTPNotFound
    response = web.Response(text=_FILES[name], content_type=_TYPES[name.rpartition(".")[2]])
    if _STATIC.endswith(f"/{request.match_info['release']}"):
        response.headers["Cache-Control"] = "public, max-age=31536000, immutable"
    response.enable_compression()
    return response


async def _front_door(request: web.Request) -> web.Response:
    text = "This is Everest. Each game's messages link to its page. To make a board, add editor/"
    return web.Response(text=f"{text} to this address.\n")


def _allow_many_connections() -> None:
    """Each open page holds a connection, and the usual limit of 1,024 would shut out the rest."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 2 * MOST_PAGES if hard == resource.RLIM_INFINITY else min(2 * MOST_PAGES, hard)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
