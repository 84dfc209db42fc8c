"""What a browser can get: a game's page, its view, and word of a change. None changes anything."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable
from functools import partial
from time import monotonic

from aiohttp import web
from cachetools import LRUCache
from msgspec import structs

from bot.features import pages
from bot.features.map import overview
from bot.fronts.web.guards import (
    MOST_PAGES,
    MOST_PAGES_OF_A_CLIENT,
    PAGES,
    Guards,
    client_of,
    too_busy,
)
from bot.fronts.web.markup import part, templates
from bot.fronts.web.responses import as_json, compressed, in_a_script
from bot.fronts.web.view import View, view_of
from bot.fronts.web.visits import NO_GAME, Visit, Visits
from bot.fronts.web.watching import Watch
from bot.game.game import Game
from bot.table import Table
from render import svg

_SECONDS_TO_GIVE_WAY = 0.6


class Requests:
    def __init__(self, table: Table, guards: Guards, visits: Visits, watch: Watch) -> None:
        self._table, self._guards, self._visits, self._watch = table, guards, visits, watch
        self._views: LRUCache[object, View] = LRUCache(8)
        self._waiting: Counter[str] = Counter()
        self._backdrops: LRUCache[object, str] = LRUCache(8)
        self._one_view = asyncio.Lock()

    def routes(self, game: str) -> list[web.RouteDef]:
        return [
            web.get(game, _add_slash),
            web.get(f"{game}/", self._page),
            web.get(f"{game}/view", self._view),
            web.get(f"{game}/wait", self._wait),
            web.get(f"{game}/backdrop.svg", self._backdrop),
        ]

    async def _page(self, request: web.Request) -> web.Response:
        game, view, own = await self._look(request)
        async with self._guards.turn():
            page = await self._table.workers.search(PAGES, _whole_page, game, view, own)
        return compressed(web.Response(text=page, content_type="text/html"))

    async def _view(self, request: web.Request) -> web.Response:
        _, view, own = await self._look(request)
        return as_json([view, own])

    async def _look(self, request: web.Request) -> tuple[Game, View, dict[str, object]]:
        """A view is as much work as a move, so one is made at a time, between commands."""
        length = _number(request, "story", overview.STEPS_TOLD)
        give_way = partial(self._table.priority.wait_for_a_lull, monotonic() + _SECONDS_TO_GIVE_WAY)
        async with self._guards.turn(), self._one_view:
            await give_way()
            visit = await self._visits.of(request)
            view = await self._view_for(visit, length, give_way)
            await give_way()
            return visit.game, view, await self._own_parts(visit)

    async def _wait(self, request: web.Request) -> web.Response:
        client, seen = client_of(request), _number(request, "version", 0)
        if self._watch.pages >= MOST_PAGES or self._waiting[client] >= MOST_PAGES_OF_A_CLIENT:
            raise too_busy()
        self._waiting[client] += 1
        try:
            version = await self._watch.version_after(request.match_info["address"], seen)
        finally:
            self._waiting[client] -= 1
            if not self._waiting[client]:
                del self._waiting[client]
        if version is None:
            raise web.HTTPNotFound(text=NO_GAME)
        return web.json_response(version)

    async def _backdrop(self, request: web.Request) -> web.Response:
        async with self._guards.turn():
            board = (await self._visits.of(request)).game.board
            if (image := self._backdrops.get(board)) is None:
                image = await self._table.workers.search(PAGES, svg.backdrop, board)
                self._backdrops[board] = image
        kept = {"Cache-Control": "private, max-age=604800"}
        return compressed(web.Response(text=image, content_type="image/svg+xml", headers=kept))

    async def _view_for(
        self, visit: Visit, length: int, give_way: Callable[[], Awaitable[None]]
    ) -> View:
        """Make a view. Watchers share theirs, but a player's plan can change within a version."""
        key = visit.game.page, visit.game.version, visit.person, length
        if visit.person or key not in self._views:
            reader = visit.caller if visit.person else None
            await give_way()
            game, seen = await overview.look(self._table, visit.game.id, reader, length)
            await give_way()
            self._views[key] = await self._table.workers.search(PAGES, view_of, game, seen)
        return self._views[key]

    async def _own_parts(self, visit: Visit) -> dict[str, object]:
        """What depends on the browser, and on its people's other games."""
        game, person = visit.game, visit.person
        waiting = visit.people and await pages.next_waiting(self._table, visit.people, game.id)
        extras = overview.extras(game, person, is_local=self._visits.is_local)
        regions = {
            "next": part("next", waiting),
            "more": part("more", game, person, visit.people, extras, self._visits.is_local),
        }
        return {"era": self._table.database.era, "is_member": bool(person), "regions": regions}


def _whole_page(game: Game, view: View, own: dict[str, object]) -> str:
    board = svg.whole(game.board, view.regions["pieces"], view.names, "backdrop.svg")
    # The page already holds the regions.
    data = in_a_script([structs.replace(view, regions={}), own | {"regions": {}}])
    return templates.get_template("page.html").render(view=view, own=own, map=board, first=data)


async def _add_slash(request: web.Request) -> web.Response:
    query = request.rel_url.raw_query_string
    raise web.HTTPPermanentRedirect(f"{request.match_info['address']}/{'?' * bool(query)}{query}")


def _number(request: web.Request, name: str, default: int) -> int:
    text = request.query.get(name, str(default))
    if not (text.isascii() and text.isdecimal() and len(text) < 16):
        raise web.HTTPBadRequest(text=f"{name} must be a whole number.")
    return int(text)
