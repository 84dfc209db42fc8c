"""Acting on a reply about a game: its lines in order, until one fails or needs confirming."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from bot.mail import commands
from bot.mail.answers import Answer, by_itself, with_the_position
from bot.mail.lines import meant_for_us
from bot.storage.errors import StorageError
from bot.table.messages.controls import Control
from bot.table.messages.message import Message
from bot.table.messages.people import Caller
from bot.table.messages.refusals import OutOfDate
from bot.table.messages.spans import Code, Words, flat, lines, note, separated
from bot.table.model.game import Game
from bot.table.model.posts import Post
from bot.table.requests.failures import explain
from bot.table.table import Table
from engine.text import quoted

MOST_LINES = 12
LONGEST_LINE = 500

_NOTHING: Words = (
    "I found nothing above the quoted mail. Write your move at the top, or ",
    Code("help"),
)
_LATE = "The game has moved on since the mail that you answered, so that changed nothing."


class Conversation:
    def __init__(self, table: Table, caller: Caller, asked: Control | None) -> None:
        """`asked` is what the mail that is being answered wanted a yes or no to."""
        self._table, self._caller, self._asked = table, caller, asked
        self.has_moved = False
        self._remarks: list[Words] = []
        self._alone: list[Message] = []

    async def answer(self, written: list[str]) -> list[Answer]:
        meant, unread = meant_for_us(written)
        if not meant:
            self._remarks.append((_NOTHING, "."))
        elif len(meant) > MOST_LINES or any(len(line) > LONGEST_LINE for line in meant):
            limit = f"{MOST_LINES} lines of {LONGEST_LINE} characters"
            self._remarks.append(f"I read up to {limit}, so that mail changed nothing.")
        else:
            with self._following_own_moves():
                unread = await self._run(meant) or unread
        ending = note(f"I did not act on {quoted(unread)} or what follows it.") if unread else ()
        return await self._answers(ending)

    async def _answers(self, ending: Words) -> list[Answer]:
        """One mail, unless the reply both did something and asked something."""
        game, person, found = await self._table.game(self._game_id), self._caller.person, []
        if self._remarks:
            words = lines(filter(None, map(flat, [*self._remarks, ending])))
            found.append(with_the_position(game, person, words))
        if self._alone:
            words = separated((each.words for each in self._alone), "\n\n")
            words = words if found else (words, ending)
            found.append(by_itself(game, person, replace(self._alone[-1], words=words)))
        return found

    async def _run(self, meant: list[str]) -> str | None:
        """Returns the first line that was left unread."""
        for line, following in zip(meant, [*meant[1:], None], strict=True):
            try:
                result = await commands.run(self._table, self._caller, line, self._asked)
            except OutOfDate:
                self._remarks.append((f"You wrote {quoted(line)}. ", _LATE))
                return following
            except Exception as error:
                if isinstance(error, StorageError) and not self._caller.receipt.may_be_saved:
                    raise  # The mail stays in the mailbox, and is read again.
                why = explain(error, self._caller.receipt).words
                self._remarks.append((f"I stopped at {quoted(line)}. ", why))
                return following
            if result.stands_alone:
                self._alone.append(result.message)
            else:
                self._remarks.append(result.message.words)
            if result.message.is_question:
                return following
        return None

    @property
    def _game_id(self) -> int:
        assert self._caller.stamp
        return self._caller.stamp.game

    @contextmanager
    def _following_own_moves(self) -> Iterator[None]:
        """A line may build on the one before, but on nobody else's move since the mail."""

        def follow(game: Game, _: list[Post]) -> None:
            caller, steps = self._caller, len(game.positions_reached)
            if game.receipt is not caller.receipt:
                return
            self.has_moved |= steps > 0
            if caller.stamp == (game.id, game.timeline.revision - steps):
                caller = replace(caller, stamp=game.stamp)
            self._caller = replace(caller, name=game.name_of_member(caller.person) or caller.name)

        self._table.after_save.append(follow)
        try:
            yield
        finally:
            self._table.after_save.remove(follow)
