"""What a page's script can post: taps to preview, a control to press, and signing in or out."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Annotated, TypeVar

from aiohttp import web
from msgspec import Meta, Struct

from bot.commands import Topic, Vocabulary, press_or_refuse
from bot.failures import explain
from bot.features import pages
from bot.features.map import overview, pointing
from bot.features.moves import require_turn
from bot.fronts.web.guards import PAGES, Guards
from bot.fronts.web.markup import html, part
from bot.fronts.web.responses import as_json, read_json
from bot.fronts.web.studies import Studies, Studying, previewed
from bot.fronts.web.view import Answer, answer_of
from bot.fronts.web.visits import Visit, Visits
from bot.messages.controls import Scope, Sure, read_control
from bot.messages.message import Done, Message
from bot.messages.people import Caller, Stamp
from bot.messages.refusals import OutOfDate
from bot.messages.spans import Code, joined
from bot.table import Table

Body = TypeVar("Body")

_QUESTIONS = Vocabulary(Topic.QUESTIONS)
_MOVED_ON = "The game has moved on since then, so nothing changed."


@_QUESTIONS.command("help", Topic.QUESTIONS, "")
@_QUESTIONS.command("board [side]", Topic.QUESTIONS, "")
async def _help(table: Table, caller: Caller, side: str = "") -> Message:
    asked = joined((Code(each.examples[-1]) for each in _QUESTIONS.on(Topic.QUESTIONS)), "or")
    return Message((overview.HOW_TO_TAP, "\nYou can also type ", asked, "."))


class _Stamped(Struct, kw_only=True):
    """The position that a page was showing."""

    era: str = ""
    revision: int = -1


class _Pointing(_Stamped):
    taps: Annotated[list[str], Meta(max_length=pointing.MOST_TAPS)] = []
    text: str | None = None


class _Pressing(_Stamped):
    control: str
    version: int = -1


class _Link(Struct):
    secret: str


class _Leaving(Struct):
    everywhere: bool = False


class _Seat(Struct):
    seat: Annotated[int, Meta(ge=0, le=3)]


class Posts:
    def __init__(self, table: Table, guards: Guards, visits: Visits) -> None:
        self._table, self._guards, self._visits = table, guards, visits

    def routes(self, game: str) -> list[web.RouteDef]:
        posts = {
            "preview": self._answering(_Pointing, self._preview),
            "study": self._answering(Studying, self._study),
            "press": self._answering(_Pressing, self._press),
            "link": self._answering(_Link, self._read_link),
            "sign-in": self._answering(_Link, self._sign_in),
            "sign-out": self._answering(_Leaving, self._sign_out),
            "mail-link": self._answering(_Seat, self._mail_link),
        }
        return [web.post(f"{game}/{name}", handler) for name, handler in posts.items()]

    def _answering(
        self, kind: type[Body], request_of: Callable[[Visit, Body], Awaitable[Answer | Message]]
    ) -> Callable[[web.Request], Awaitable[web.Response]]:
        """Make the handler for a POST: it reads the body, and words any failure."""

        async def handle(request: web.Request) -> web.Response:
            body = await read_json(request, kind)
            async with self._guards.turn():
                visit = await self._visits.of(request)
                try:
                    answer = await request_of(visit, body)
                except Exception as error:
                    answer = explain(error, visit.caller.receipt)
            response = as_json(answer_of(answer) if isinstance(answer, Message) else answer)
            if visit.token and (isinstance(answer, Done) or kind is _Link):
                self._visits.keep_signed_in(response, visit.token)
            return response

        return handle

    async def _preview(self, visit: Visit, body: _Pointing) -> Answer | Message:
        game, text = visit.game, (body.text or "").strip().removeprefix("/").removeprefix("move ")
        if text and (question := _QUESTIONS.read(text)):
            return await question.run(self._table, visit.caller)
        seat, search = game.seats.number_of(visit.person), self._table.workers.search
        if body.taps and game.due_person != visit.caller.person:
            return await search(PAGES, previewed, game, game.state, seat, body.taps, text)
        visit.require_member()
        require_turn(game, visit.caller)
        if (body.era, body.revision) != (self._table.database.era, game.timeline.revision):
            raise OutOfDate(_MOVED_ON)
        moving = partial(pointing.preview, game, game.state)
        return await search(PAGES, previewed, game, game.state, seat, body.taps, text, moving)

    async def _study(self, visit: Visit, body: Studying) -> Answer:
        return await Studies(self._table, visit.game, visit.caller, body).answer()

    async def _press(self, visit: Visit, body: _Pressing) -> Message:
        control = None
        with suppress(ValueError, RecursionError):
            control = read_control(body.control)
        kind = type(control.control if isinstance(control, Sure) else control)
        if kind not in overview.FOR_ANYONE:
            visit.require_member()
            if kind not in overview.FOR_MEMBERS or body.era != self._table.database.era:
                raise OutOfDate("That no longer works, so nothing changed.")
            # The table holds a move to its revision. A vote, a pause or a lobby has none.
            if kind.scope is not Scope.POSITION and body.version != visit.game.version:
                raise OutOfDate(_MOVED_ON)
        caller = replace(visit.caller, stamp=Stamp(visit.game.id, body.revision))
        answer = await press_or_refuse(self._table, caller, control)
        if isinstance(answer, Done) and visit.token:
            await pages.renew(self._table, visit.token)
        return answer

    async def _read_link(self, visit: Visit, body: _Link) -> Answer:
        name = await pages.name_on_link(self._table, visit.game.id, body.secret)
        return Answer(remark=part("welcome", name))

    async def _sign_in(self, visit: Visit, body: _Link) -> Answer:
        game = visit.game
        visit.token, person = await pages.sign_in(self._table, game.id, body.secret, visit.token)
        number = game.seats.number_of(person)
        return Answer(seat=None if number is None else number + 1)

    async def _sign_out(self, visit: Visit, body: _Leaving) -> Answer:
        for person in [visit.person] if visit.person else visit.people:
            if body.everywhere:
                await pages.sign_out_everywhere(self._table, person)
            elif visit.token:
                await pages.sign_out(self._table, visit.token, person)
        return Answer(remark=html(f"You are signed out{' everywhere' * body.everywhere}."))

    async def _mail_link(self, visit: Visit, body: _Seat) -> Answer:
        answer = await pages.mail_link(self._table, visit.game.id, body.seat)
        return Answer(remark=html(answer.words))
