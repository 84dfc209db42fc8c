"""The board editor's page, and what its script can ask about a draft."""

import secrets
from base64 import b64encode
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from pathlib import PurePath
from typing import Annotated, NamedTuple, TypeVar

from aiohttp import web
from msgspec import Meta, Struct

from bot.features import designing
from bot.features.designing import Designers, Playtest
from bot.fronts import WEB
from bot.fronts.web.guards import EDITOR, PAGES, Guards, client_of, policy
from bot.fronts.web.markup import EDITOR_STYLE, part, templates
from bot.fronts.web.responses import as_json, compressed, in_a_script, read_json
from bot.messages.people import Person
from bot.messages.refusals import Refusal
from bot.messages.spans import plain
from bot.table import Table
from engine import Board, Colour
from engine.boards import checks, reading, shipped_board, shipped_names
from engine.boards.problems import BoardError
from engine.computer import Level
from engine.game import PLAYER_COUNTS
from render.palette import GOODS, LETTERS

Body = TypeVar("Body")
T = TypeVar("T")

_FACTS = {
    "longestEdge": checks.LONGEST_EDGE,
    "mostCities": checks.MOST_CITIES,
    "mostBytes": reading.MOST_BYTES,
    "kinds": checks.KINDS,
    "coloured": checks.COLOURED,
    "cubes": reading.STARTING_CUBES,
    "deathZoneAbove": reading.DEATH_ZONE_ABOVE,
    "inks": GOODS,
    "letters": LETTERS,
}
"""What the script needs in order to offer only what a board can have."""


class Editing(NamedTuple):
    """What the editor has when it is opened from the terminal."""

    board: Board | None
    play: Callable[[Board, Sequence[Level]], Awaitable[str]]
    """Starts a game against those computers, and gives the player's link."""


class _Draft(Struct):
    board: Board


class _Trying(_Draft):
    players: Annotated[int, Meta(ge=min(PLAYER_COUNTS), le=max(PLAYER_COUNTS))]
    level: Level
    games: Annotated[int, Meta(ge=1)] = 1


class _File(Struct):
    name: str
    data: bytes | None = None
    """None for a board that comes with the game."""


class _Token(Struct):
    token: str


class Editor:
    def __init__(
        self, table: Table, guards: Guards, editing: Editing | None, *, is_local: bool
    ) -> None:
        self._table, self._guards, self._editing = table, guards, editing
        bounds = designing.ON_ONES_OWN if is_local else designing.ON_A_HOST
        self._designers = Designers(table, PAGES, bounds)
        given = {"board": editing and editing.board, "run": secrets.token_hex(8)}
        self._facts = in_a_script(_FACTS | given)

    def routes(self, prefix: str) -> list[web.RouteDef]:
        posts = {
            "check": _answering(_Draft, self._check),
            "open": _answering(_File, self._open),
            "picture": _answering(_Draft, self._picture),
            "playtest": _answering(_Trying, self._begin),
            "go-on": _answering(_Token, self._go_on),
        }
        if self._editing:
            posts["play"] = _answering(_Trying, partial(self._play, self._editing))
        return [
            web.get(f"{prefix}/{EDITOR}", _add_slash),
            web.get(f"{prefix}/{EDITOR}/", self._page),
            *(web.post(f"{prefix}/{EDITOR}/{name}", each) for name, each in posts.items()),
        ]

    async def _page(self, request: web.Request) -> web.Response:
        page = templates.get_template("editor.html").render(
            facts=self._facts,
            kinds=checks.KINDS,
            colours=Colour,
            longest_edge=checks.LONGEST_EDGE,
            longest_name=checks.LONGEST_NAME,
            shipped=shipped_names(),
            players=PLAYER_COUNTS,
            bounds=self._designers.bounds,
            can_play=bool(self._editing),
        )
        # A photograph is shown from the browser's own memory, and has nowhere to be sent.
        headers = {"Content-Security-Policy": policy(EDITOR_STYLE, images="'self' blob: data:")}
        return compressed(web.Response(text=page, content_type="text/html", headers=headers))

    async def _check(self, designer: Person, body: _Draft) -> object:
        file, problems, board = await self._search(designing.check, body.board)
        cubes = designing.cubes_taken(board) if board else ""
        return {"file": file, "problems": [each._asdict() for each in problems], "cubes": cubes}

    async def _open(self, designer: Person, body: _File) -> object:
        if body.data is None:
            return {"board": shipped_board(body.name)}
        read = partial(reading.read_draft, name=PurePath(body.name).stem)
        return {"board": await self._search(read, body.data)}

    async def _picture(self, designer: Person, body: _Draft) -> object:
        board = await self._search(designing.playable, body.board)
        data, alt = await self._designers.picture(designer, board)
        return {"source": f"data:image/png;base64,{b64encode(data).decode()}", "alt": alt}

    async def _begin(self, designer: Person, body: _Trying) -> object:
        board = await self._search(designing.playable, body.board)
        seats = [body.level] * body.players
        return _progress(self._designers.begin(designer, board, seats, body.games))

    async def _go_on(self, designer: Person, body: _Token) -> object:
        return _progress(await self._designers.go_on(designer, body.token))

    async def _play(self, editing: Editing, designer: Person, body: _Trying) -> object:
        board = await self._search(designing.playable, body.board)
        return {"link": await editing.play(board, [body.level] * (body.players - 1))}

    async def _search(self, function: Callable[[Body], T], given: Body) -> T:
        async with self._guards.turn():
            return await self._table.workers.search(PAGES, function, given)


def _answering(
    kind: type[Body], request_of: Callable[[Person, Body], Awaitable[object]]
) -> Callable[[web.Request], Awaitable[web.Response]]:
    """Make the handler for a POST. A refusal is answered as its lines."""

    async def handle(request: web.Request) -> web.Response:
        body = await read_json(request, kind)
        try:
            return as_json(await request_of(Person(WEB, client_of(request)), body))
        except Refusal as refusal:
            return as_json({"refusal": [plain(refusal.words)]})
        except BoardError as error:
            return as_json({"refusal": error.problems})

    return handle


def _progress(playtest: Playtest) -> object:
    report = playtest.report
    return {
        "token": None if playtest.is_over else playtest.token,
        "played": len(playtest.played),
        "report": report,
        "words": part("playtest", playtest, report),
    }


async def _add_slash(request: web.Request) -> web.Response:
    raise web.HTTPPermanentRedirect(f"{EDITOR}/")
