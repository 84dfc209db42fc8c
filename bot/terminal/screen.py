"""Showing messages at the terminal, which names its own commands."""

from pathlib import Path

from rich.console import Console
from rich.markdown import Markdown
from rich.text import Text

from bot.table.messages import spans
from bot.table.messages.message import Message
from bot.table.messages.people import Destination
from bot.table.messages.spans import Span, Words, flat, plain
from bot.terminal.local import LocalTransport

_OWN_NAMES = {
    "admin undo": "undo",
    "admin redo": "redo",
    "admin end": "everest play --new",
    "game new": "everest play --new",
    "game resign": "resign",
    "game start": "resume",
    "learn": "everest play --learn",
}


class Screen(LocalTransport):
    def __init__(self, console: Console, picture_file: Path) -> None:
        self.console, self._picture_file = console, picture_file

    def show(self, message: Message) -> None:
        match message.spans:
            case [spans.Article(title, body)]:
                self.console.print(Markdown(f"## {title}\n{body}"), soft_wrap=False)
            case [_, *_]:
                self.console.print(styled(message.words), soft_wrap=False)
        if picture := message.attachment:
            what, file = "The board", self._picture_file
            if picture.is_detail:
                what, file = "A closer look", file.with_stem(f"{file.stem}-detail")
            file.write_bytes(picture.data)
            self.console.print(f"{what} is in {file}.", style="dim")

    async def send(self, destination: Destination, message: Message, nonce: str) -> None:
        """Everyone is already looking, so an alert that is not a prompt is left out."""
        if message.controls or not any(isinstance(s, spans.Mention) for s in message.spans):
            self.show(message)


def styled(words: Words) -> Text:
    return Text.assemble(*map(_styled, flat(words)))


def _styled(span: Span) -> Text:
    match span:
        case spans.Strong(text) | spans.Name(text) | spans.Mention(text):
            return Text(text, "bold")
        case spans.Code(text):
            return Text(text, "cyan")
        case spans.Command(name):
            return Text(f'"{_OWN_NAMES.get(name) or plain(span)}"', "cyan")
        case spans.When(time):
            return Text(f"{time.astimezone():%d %b %H:%M}")
        case spans.Note(inner):
            return Text.assemble(styled(inner), style="italic")
        case spans.Item(inner, number):
            return Text.assemble(f" {number or '•'} ", styled(inner))
    return Text(plain(span))
