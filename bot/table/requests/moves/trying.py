"""Trying moves in a private copy of the position."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

from bot.storage.kinds import Status
from bot.table.cooldowns import Effort
from bot.table.messages import controls
from bot.table.messages.controls import Control, Sure, Try
from bot.table.messages.message import Message
from bot.table.messages.people import Caller
from bot.table.messages.refusals import refusing_if_illegal
from bot.table.model.game import Game
from bot.table.model.sandboxes import Visit, keep_sandbox, saved_sandbox
from bot.table.requests.moves import lines
from bot.table.requests.moves.building import drafted
from bot.table.requests.moves.typed_lines import after_typing
from bot.table.table import Table
from bot.table.views import sandbox as view
from bot.table.views.building import preview_scene, steering, way_preview
from bot.table.views.choices import all_choices
from bot.table.views.scenes import Scene, seat_labels
from engine import notate, ways_between
from engine.actions import Build, Path
from engine.computer import Mistake

_STALE = "That control was made for an earlier position, so nothing was tried.\n"


class _Answer(NamedTuple):
    visit: Visit
    message: Message
    scene: Scene


async def try_moves(table: Table, caller: Caller, text: str = "") -> Message:
    """Show the caller's sandbox, with any typed moves added to its line."""
    return await _answer(table, caller, await _visit(table, caller), lambda v: _typed(v, text))


async def start_from(table: Table, caller: Caller, game: Game, mistake: Mistake) -> Message:
    """Begin a new line, at a position from the game's review."""
    table.spend(caller, Effort.PREVIEW)
    visit = Visit.fresh(game, game.seats.number_of(caller.person), mistake)
    return await _answer(table, caller, visit, lambda visit: _page(visit.reset()))


async def press(table: Table, caller: Caller, tried: Try) -> Message:
    visit = await _visit(table, caller)
    if tried.version != visit.version:
        return (await _answer(table, caller, visit, _page)).led_by(_STALE)
    return await _request(table, caller, visit, tried.control)


async def ask(table: Table, caller: Caller, control: Control) -> Message:
    """What a control does in the sandbox as it is now, for a front that has none to press."""
    return await _request(table, caller, await _visit(table, caller), control)


async def _request(table: Table, caller: Caller, visit: Visit, control: Control) -> Message:
    match control:
        case controls.PlayLine():
            return await lines.play_line(table, caller, visit)
        case Sure(controls.PlayLine()):
            return await lines.play_line(table, replace(caller, is_sure=True), visit)
    return await _answer(table, caller, visit, lambda visit: _pressed(visit, control))


async def _visit(table: Table, caller: Caller) -> Visit:
    table.spend(caller, Effort.PREVIEW)
    async with table.look_back(caller) as game:
        saved = await saved_sandbox(game, caller.person)
    if not (saved and saved.mistake):
        # A control of an earlier game is out of date, and that is the more useful thing to hear.
        if game.status is not Status.RUNNING:
            await table.game(caller)
        game.require_running()
    return await table.workers.search(caller.server, Visit.of, game, caller.person, saved)


async def _answer(
    table: Table, caller: Caller, before: Visit, request: Callable[[Visit], _Answer]
) -> Message:
    with refusing_if_illegal():
        visit, message, scene = await table.workers.search(caller.server, request, before)
    if visit is not before:
        async with table.open(visit.game.id if visit.mistake else caller) as game:
            await keep_sandbox(game, caller.person, visit.saved)
            await table.save(game)
    picture = await table.workers.draw(caller.server, scene)
    return replace(message, attachment=picture)


def _page(visit: Visit) -> _Answer:
    return _Answer(visit, view.sandbox_page(visit), view.sandbox_scene(visit))


def _pressed(visit: Visit, control: Control) -> _Answer:
    sandbox, state, names = visit.sandbox, visit.sandbox.state, visit.game.seats.names
    match control:
        case controls.Play(move):
            return _page(visit.after(move))
        case controls.BuildWay(one, other, number):
            return _page(visit.after(notate(ways_between(state, one, other)[number])))
        case controls.BuildSteps(steps):
            return _page(visit.after(notate(drafted(state, steps).build)))
        case controls.StepBack():
            return _page(visit.changed_to(sandbox.back()))
        case controls.Reset():
            return _page(visit.reset())
        case controls.TryBetter() if visit.mistake:
            return _page(reduce(Visit.after, visit.mistake.better_moves, visit.reset()))
        case controls.SwitchSeat(seat):
            return _page(visit.changed_to(sandbox.as_seat(seat)))

        case controls.ShowWay(one, other, number):
            ways = ways_between(state, one, other)
            preview = view.borrowed(visit, way_preview(state, names, control, ways))
            return _Answer(visit, preview, _preview(visit, ways[number], ways[number].paths))
        case controls.Steer(steps):
            draft = drafted(state, steps)
            preview = view.borrowed(visit, steering(state, names, draft, steps))
            build = draft.build if draft.is_legal else None
            return _Answer(visit, preview, _preview(visit, build, draft.paths))
        case controls.AllChoices() if sandbox.has_choice:
            every = Message("All your choices", all_choices(state, names))
            return _Answer(visit, view.borrowed(visit, every), view.sandbox_scene(visit))
        case controls.Suppose(colour):
            return _Answer(visit, view.sandbox_page(visit, colour), view.sandbox_scene(visit))
        case controls.ShowSeats():
            return _Answer(visit, view.seats_page(visit), view.sandbox_scene(visit))
        case controls.ShowRace():
            return _Answer(visit, view.race_page(visit), view.sandbox_scene(visit))
    return _page(visit)


def _preview(visit: Visit, build: Build | None, paths: Sequence[Path]) -> Scene:
    about = [place for path in paths for place in path]
    scene = preview_scene(visit.sandbox.state, seat_labels(visit.game), build, about)
    return scene._replace(occasion="try")


def _typed(visit: Visit, text: str) -> _Answer:
    visit, fault = after_typing(visit, text)
    answer = _page(visit)
    if fault is None:
        return answer
    stopped = replace(answer.message.led_by("⚠️ ", fault, "\n"), is_question=True)
    return answer._replace(message=stopped)
