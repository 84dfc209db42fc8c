"""Computer players play a whole game, and everything that a channel would see is saved."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.cli.boards import board_from
from bot.cli.console import output, progress_bar
from bot.cli.local import HOST, LocalCourier, local_table, without_discord_markup
from bot.table.messages import Message
from bot.table.requests import exports, lobby
from bot.table.seats import add_computer_seat
from bot.table.wording.text import escape, unescape
from engine import Board
from engine.computer import Level


def demo(players: int, seed: int, out: Path, board: str | None) -> None:
    mountain = board_from(board)
    out.mkdir(parents=True, exist_ok=True)
    with progress_bar() as progress, TemporaryDirectory() as scratch:
        task = progress.add_task("Playing and drawing", total=None)
        channel = _Transcript(out, on_picture=lambda: progress.advance(task))
        file = Path(scratch) / "demo.db"
        ending = asyncio.run(_play_out(file, mountain, players, seed, channel))
    output.print(f"{ending}\nRead the game in {out / 'channel.md'}.")


class _Transcript(LocalCourier):
    def __init__(self, folder: Path, on_picture: Callable[[], None]) -> None:
        self.folder = folder
        self.posts: list[str] = []
        self._on_picture = on_picture

    async def send(self, channel_id: int, message: Message, nonce: str) -> None:
        post = without_discord_markup(message.text, {})
        if picture := message.attachment:
            (self.folder / picture.name).write_bytes(picture.data)
            post += f"\n\n![{escape(picture.alt)}]({picture.name})"
            self._on_picture()
        self.posts.append(post.strip())


async def _play_out(file: Path, board: Board, players: int, seed: int, channel: _Transcript) -> str:
    async with local_table(file, channel) as (table, staff):
        async with table.create(HOST, board) as game:
            game.row.creator_id = None
            for _ in range(players):
                add_computer_seat(game, Level.NORMAL)
            lobby.begin(game, None, secret=f"demo-{seed}")
        await staff.finish()
        export = (await exports.export(table, HOST)).attachment
        async with table.look(HOST) as game:
            state = game.state
    if not (export and state.result):
        raise RuntimeError("The computers stopped before the end of the game.")
    (channel.folder / export.name).write_bytes(export.data)
    transcript = "\n\n---\n\n".join(["# A game of Everest", *channel.posts]) + "\n"
    (channel.folder / "channel.md").write_text(transcript, encoding="utf-8")
    return f"Turn {state.turn}: {unescape(game.narrator.outcome(state.result))}"
