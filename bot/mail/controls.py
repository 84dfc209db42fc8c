"""What a reply of "yes" can confirm, before its sender has a seat."""

from bot.table.messages.controls import Control


class TakeSeat(Control, frozen=True):
    form = "mail-join {code} {name}"
    code: str
    name: str


class OpenGame(Control, frozen=True):
    form = "mail-new {board} {name}"
    board: str
    name: str
