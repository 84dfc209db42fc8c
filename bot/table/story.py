"""What one transaction has to tell the channel, gathered into as few posts as it can be."""

import secrets
from collections.abc import Iterable
from typing import NamedTuple

from msgspec import Struct, json

from bot.storage.models import GameRow, PostKind, PostRow
from bot.table.wording.text import pages

ALTITUDES = "altitudes"
"""The occasion of the one picture that is a chart, not a board."""


class Moment(NamedTuple):
    """The position after a step or, with `phase_end`, at the nth phase that the step ended."""

    revision: int
    phase_end: int | None = None


class Shot(Struct, frozen=True):
    """A picture that is yet to be drawn."""

    occasion: str
    moment: Moment
    since: Moment | None = None


class Story:
    def __init__(self, game: GameRow) -> None:
        self._game = game
        self._lines: list[str] = []
        self._posts: list[PostRow] = []
        self.new_prompt: PostRow | None = None

    def say(self, line: str) -> None:
        self._lines.append(line)

    def show(self, occasion: str, moment: Moment, *, highlight: bool = True) -> None:
        """End the current post with a picture."""
        since = last_pictured(self._game) if highlight else None
        self._game.pictured = json.encode(moment).decode()
        self._end_post(Shot(occasion, moment, since))

    def prompt(self, *, ping: bool = True) -> None:
        """Finish by replacing the game's prompt. It pings if any call asked it to."""
        self.new_prompt = self.new_prompt or self.post(PostKind.PROMPT)
        self.new_prompt.ping |= ping

    def posts(self) -> list[PostRow]:
        """All but the prompt."""
        if self._lines:
            self._end_post(None)
        return self._posts

    def post(self, kind: PostKind, text: str = "", mentions: Iterable[int] = ()) -> PostRow:
        game = self._game
        return PostRow(
            game_id=game.id,
            guild_id=game.guild_id,
            channel_id=game.channel_id,
            kind=kind,
            nonce=secrets.token_hex(12),
            text=text,
            mentions=list(mentions),
        )

    def _end_post(self, shot: Shot | None) -> None:
        self._posts += (self.post(PostKind.STORY, page) for page in pages("\n".join(self._lines)))
        self._posts[-1].shot = json.encode(shot).decode() if shot else None
        self._lines = []


def last_pictured(game: GameRow) -> Moment | None:
    return json.decode(game.pictured, type=Moment) if game.pictured else None


def shot_of(post: PostRow) -> Shot | None:
    return json.decode(post.shot, type=Shot) if post.shot else None
