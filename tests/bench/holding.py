"""The longest that any request, or the posts that follow it, keeps the event loop to itself."""

import asyncio
from contextlib import asynccontextmanager, closing, suppress
from dataclasses import replace
from functools import partial
from time import thread_time

from msgspec import structs

from bot.chat.components import view_of
from bot.cli.local import LocalCourier, local_table
from bot.storage.models import Decider
from bot.table.messages import Menu, Refusal, Upload
from bot.table.pictures import Easel
from bot.table.requests import (
    boards,
    controls,
    ending,
    exports,
    log,
    planning,
    questions,
    retrospect,
    rewind,
    suggestions,
)
from bot.table.requests.play import play
from bot.table.requests.seating import Newcomer
from bot.table.story import Story
from bot.table.thinker import ProcessThinker
from bot.table.wording import choices
from engine import Phase, notate
from engine.computer import cautious_move
from tests.bench.figures import Figure
from tests.bench.heavy_games import put, seat_people
from tests.bench.sample import PLAYERS, player
from tests.engine import heavy

TARGET = 100
LONGEST_GAME = 99
SPARE_CHANNELS = 1000


async def holds(turns, folder):
    crowded = heavy.opening(heavy.board(1), Phase.BUILD)
    positions = {
        "moving in a web": heavy.web(Phase.MOVE),
        "building in a web": heavy.web(Phase.BUILD),
        "building in a tangle": heavy.tangle(110),
        "building with no plain tiles": heavy.without_plain_tiles(crowded),
    }
    async for figure in holds_in(positions, folder):
        yield figure


async def holds_in(positions, folder):
    channel = _Channel()
    async with _table_as_served(folder / "holds.db", channel) as (table, staff):
        for number, (name, state) in enumerate(positions.items(), start=1):
            await seat_people(table, number, state)
            held = {}
            async for label, request in _requests_in(table, number, state, channel):
                await put(table, number, state)
                held[label] = await _longest_hold(partial(_even_if_refused, request), staff)
            yield _worst(name, held)

        await _play_to_the_last_turn(table, staff, 1, next(iter(positions.values())))
        requests = await _looking_back(table, 1)
        held = {label: await _longest_hold(request, staff) for label, request in requests.items()}
        yield _worst(f"after {LONGEST_GAME} turns", held)


@asynccontextmanager
async def _table_as_served(file, channel):
    with closing(ProcessThinker()) as thinker, closing(Easel(in_processes=True)) as easel:
        async with local_table(file, channel) as (table, staff):
            table.thinker, table.easel = thinker, easel
            yield table, staff


def _worst(name, held):
    worst, *others = sorted(held, key=held.get, reverse=True)
    over = "".join(f", {each} {held[each]:.0f} ms" for each in others if held[each] > TARGET)
    return Figure(f"longest hold of {len(held)}, {name} ({worst}{over})", held[worst], "ms", TARGET)


class _Channel(LocalCourier):
    def __init__(self):
        self.prompt = None

    async def send(self, channel_id, message, nonce):
        view_of(message)
        if message.controls:
            self.prompt = message


async def _longest_hold(request, staff):
    """In milliseconds of the loop's own thread, with no menu remembered from before."""

    async def serve():
        await request()
        await staff.finish()

    choices._offered.cache_clear()
    serving, longest = asyncio.create_task(serve()), 0
    while not serving.done():
        start = thread_time()
        await asyncio.sleep(0.001)
        longest = max(longest, thread_time() - start)
    await serving
    return longest * 1000


async def _even_if_refused(request):
    with suppress(Refusal):
        await request()


async def _requests_in(table, number, state, channel):
    caller = replace(player(number, state.due), is_sure=False)
    yield "the prompt", partial(put, table, number, state)
    for command in {*_commands(channel.prompt), "more 1", "hint"}:
        yield f"tapping {command}", partial(controls.press, table, caller, command)
    for request in (questions.moves, questions.status, questions.goods, planning.plan):
        yield request.__name__, partial(request, table, caller)

    best = next(iter(choices.main_moves(state)))
    start, *_, end = (city.name for city in state.board.cities[4:8])
    texts = [notate(best), choices.spelled(state, best), "pass", "yellow", "build", "nonsense"]
    texts += [f"build {start} {end}", f"link {end}", "deliver yellow", f"deliver blue {end}"]
    for text in texts:
        yield f"typing {text[:20]}", partial(play, table, caller, text)
        yield f"suggesting {text[:20]}", partial(suggestions.moves, table, caller, "", text)
    for text in (
        "deliver yellow",
        *(f"deliver blue {c.name}" for c in state.board.cities[11:17:5]),
    ):
        yield f"planning {text}", partial(planning.plan, table, caller, moves=text)

    if ways := choices.offered(state).ways:
        one, *_, other = ways[-1].path
        for command in (f"build-way {one} {other} 0", f"steer {one} 0", f"build-steps {one} 0 0"):
            yield f"tapping {command}", partial(controls.press, table, caller, command)


def _commands(message):
    """Every button's, and the first of each menu's."""
    for row in message.controls:
        if isinstance(row, Menu):
            yield f"{row.verb} {row.options[0].value}"
        else:
            yield from (button.command for button in row)


async def _play_to_the_last_turn(table, staff, number, state):
    for seat in state.order:
        state = state.with_player(seat, cash=2000)
    await put(table, number, structs.replace(state, turn=1, last_turn=LONGEST_GAME))
    for _ in range(LONGEST_GAME - 1):
        async with table.open(player(number, 0)) as game:
            turn = game.state.turn
            while game.state.turn == turn:
                game.act(game.state.due, cautious_move(game.state), Decider.PLAYER)
            game.story = Story(game.row)  # Its hundreds of pictures would take minutes.
    await staff.finish()


async def _looking_back(table, number):
    caller = replace(player(number, 0), is_moderator=True)
    record = (await exports.export(table, caller)).attachment.data
    people = [Newcomer(seat, f"Player {seat}") for seat in range(PLAYERS)]
    elsewhere, anew = (replace(caller, channel_id=SPARE_CHANNELS + n) for n in range(2))
    board = _upload(heavy.board_file(3))
    return {
        "/log": partial(log.log, table, caller),
        "/board turn": partial(retrospect.earlier_board, table, caller, 50, None, None),
        "/replay": partial(retrospect.replay, table, caller),
        "export": partial(exports.export, table, caller),
        "import": partial(exports.import_game, table, elsewhere, _upload(record), people),
        "a board file": partial(boards.new_game, table, anew, None, None, board),
        "undo points": partial(rewind.undo_points, table, caller, "no such move"),
        "an undo's preview": partial(rewind.preview_undo, table, caller, 1000),
        "an undo": partial(rewind.undo, table, caller, 1000),
        "a redo": partial(rewind.redo, table, caller),
        "the ending": partial(ending.end_by_moderator, table, caller),
    }


def _upload(data):
    return Upload("upload", len(data), partial(asyncio.sleep, 0, data))
