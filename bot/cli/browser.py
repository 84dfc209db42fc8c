"""In a browser on this machine: playing the saved game, and editing a board."""

import asyncio
import signal
import socket
import threading
import webbrowser
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.cli.boards import board_from
from bot.cli.console import errors, output
from bot.features import pages
from bot.fronts.terminal import HOST, LocalTransport, Opening, local_table, open_game
from bot.fronts.web.editor import Editing
from bot.fronts.web.serving import listener_at, serving
from bot.messages.message import Message
from bot.messages.people import Destination
from bot.messages.refusals import Refusal
from bot.settings import SettingsError
from bot.storage.errors import StorageError
from engine import Board
from engine.boards.reading import read_draft
from engine.computer import Level

_GAMES_PORT, _EDITORS_PORT = 8848, 8849
_LINKS_LAST = timedelta(days=7)
_TRIAL = Path("everest-trial.db")
"""Where the editor's game is kept, so that it never takes the place of the saved one."""


class _Unread(LocalTransport):
    """The page shows the game itself, so its posts are dropped."""

    takes_pictures = False

    async def send(self, destination: Destination, message: Message, nonce: str) -> None:
        pass


def play_in_browser(save: Path, opening: Opening, port: int | None, *, opens_browser: bool) -> None:
    async def play(listener: socket.socket) -> None:
        stop = _on_termination()
        async with _served_game(save, opening, listener) as links:
            _announce(links, opens_browser)
            await stop.wait()

    with _listener(port, _GAMES_PORT) as listener, suppress(KeyboardInterrupt):
        asyncio.run(play(listener))
    _say_saved(save)


def edit_in_browser(source: str | None, port: int | None, *, opens_browser: bool) -> None:
    board, trial = None if source is None else board_from(source, read_draft), _Trial()

    async def edit(listener: socket.socket, scratch: Path) -> None:
        stop, url = _on_termination(), _url_of(listener)
        async with (
            local_table(scratch / "editor.db", _Unread(), url) as (table, _),
            trial.running,
            serving(table, listener, is_local=True, editing=Editing(board, trial.start)),
        ):
            _announce([("Editor", f"{url}/editor/")], opens_browser)
            await stop.wait()

    with _listener(port, _EDITORS_PORT) as listener, TemporaryDirectory() as scratch:
        if port is None and listener.getsockname()[1] != _EDITORS_PORT:
            errors.print(
                f"Port {_EDITORS_PORT} is taken, so this is another. A browser keeps a draft for "
                "each port: download this one before you stop."
            )
        with suppress(KeyboardInterrupt):
            asyncio.run(edit(listener, Path(scratch)))
    if trial.is_saved:
        _say_saved(_TRIAL)


class _Trial:
    """The game that the editor last started."""

    def __init__(self) -> None:
        self.running, self.is_saved = AsyncExitStack(), False
        self._starting = asyncio.Lock()

    async def start(self, board: Board, rivals: Sequence[Level]) -> str:
        seats: list[str | Level] = ["Player", *rivals]
        opening = Opening(seats, board, None, give_up_saved_game=True, must_be_new=True)
        async with self._starting:
            await self.running.aclose()
            try:
                listener = self.running.enter_context(_listener(None, 0))
                game = _served_game(_TRIAL, opening, listener)
                (_, link), *_ = await self.running.enter_async_context(game)
            except (StorageError, OSError) as error:
                raise Refusal(f"I cannot keep the game in {_TRIAL}: {error}.") from error
        self.is_saved = True
        return link


def _listener(port: int | None, usual: int) -> socket.socket:
    advice = "Give --port another, or leave it out."
    if port is None:
        with suppress(SettingsError):
            return listener_at("127.0.0.1", usual, advice)
    return listener_at("127.0.0.1", port or 0, advice)


def _url_of(listener: socket.socket) -> str:
    return f"http://127.0.0.1:{listener.getsockname()[1]}"


def _on_termination() -> asyncio.Event:
    stop = asyncio.Event()
    with suppress(NotImplementedError):  # Windows has no signal handlers in its event loop.
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stop.set)
    return stop


@asynccontextmanager
async def _served_game(
    save: Path, opening: Opening, listener: socket.socket
) -> AsyncIterator[list[tuple[str, str]]]:
    """Serve a game. Gives each person's name and link, and then a link to watch."""
    async with local_table(save, _Unread(), _url_of(listener)) as (table, scheduler):
        await open_game(table, opening)
        game = await table.game(HOST)
        links = [
            (name.text, await pages.new_link(table, game, name.person, _LINKS_LAST))
            for name in game.seats.names
            if name.person
        ]
        async with serving(table, listener, is_local=True):
            await scheduler.resume()
            yield [*links, ("Watch", f"{game.page_url}?seat=none")]


def _announce(links: Sequence[tuple[str, str]], opens_browser: bool) -> None:
    for name, link in links:
        output.print(f"{name}: {link}")
    errors.print("Press Ctrl-C to stop.")
    if opens_browser:  # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=[links[0][1]], daemon=True).start()


def _say_saved(save: Path) -> None:
    errors.print(f"The game is saved. To go on: everest play --web --save {save}")
