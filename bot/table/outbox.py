"""Sending each channel what it is owed, in order."""

import logging
from contextlib import suppress
from dataclasses import replace
from typing import Protocol

from sqlmodel import col, delete, select, update

from bot.storage.errors import StorageError
from bot.storage.models import GameRow, PostKind, PostRow
from bot.table.messages import Message
from bot.table.pictures import stage
from bot.table.prompts import prompt
from bot.table.story import shot_of
from bot.table.table import Table, Unreadable

log = logging.getLogger(__name__)


class Blocked(Exception):
    """The channel takes no posts until somebody there puts something right."""


class Gone(Exception):
    """The channel no longer exists."""


class Courier(Protocol):
    """A front's way to reach a channel. It may raise `Blocked`, `Gone` or `TryLater`."""

    async def send(self, channel_id: int, message: Message, nonce: str) -> int | None:
        """The new message's id. Sending twice with one nonce should make one message."""

    async def retract(self, channel_id: int, message_id: int) -> None: ...


class Outbox:
    def __init__(self, table: Table, courier: Courier) -> None:
        self._table = table
        self._courier = courier

    async def deliver(self, channel_id: int) -> None:
        try:
            while post := await self._next_post(channel_id):
                await self._send(post)
        except Blocked as reason:
            log.warning("Posts to channel %d wait for its next command: %s", channel_id, reason)
        except Gone:
            log.warning("Channel %d is gone, so its posts are dropped", channel_id)
            async with self._table.database.writing() as session:
                await session.exec(delete(PostRow).where(col(PostRow.channel_id) == channel_id))

    async def _next_post(self, channel_id: int) -> PostRow | None:
        query = select(PostRow).where(PostRow.channel_id == channel_id).order_by(col(PostRow.id))
        async with self._table.database.reading() as session:
            return (await session.exec(query.limit(1))).first()

    async def _send(self, post: PostRow) -> None:
        replacement: dict[str, int | None] = {}
        if post.kind is PostKind.STORY:
            await self._tell(post)
        else:
            with suppress(Unreadable, _Superseded):
                replacement["prompt_message_id"] = await self._replace_prompt(post)
        async with self._table.database.writing() as session:
            await session.exec(delete(PostRow).where(col(PostRow.id) == post.id))
            if replacement:
                this_game = update(GameRow).where(col(GameRow.id) == post.game_id)
                await session.exec(this_game.values(replacement))

    async def _tell(self, post: PostRow) -> None:
        message = Message(post.text)
        if shot := shot_of(post):
            try:
                async with self._table.look(post.game_id) as game:
                    scene = await stage(game, shot)
                message = replace(message, attachment=await self._table.easel.board(scene))
            except StorageError:
                raise
            except Exception:
                log.exception("Game %d: a board could not be drawn", post.game_id)
                message = Message(f"{post.text}\n-# The board could not be drawn.".strip())
        await self._courier.send(post.channel_id, message, post.nonce)

    async def _replace_prompt(self, post: PostRow) -> int | None:
        newer = select(PostRow.id).where(
            PostRow.channel_id == post.channel_id,
            PostRow.game_id == post.game_id,
            PostRow.kind == PostKind.PROMPT,
            PostRow.id > post.id,
        )
        async with self._table.look(post.game_id) as game:
            if (await game.session.exec(newer.limit(1))).first():
                raise _Superseded
            message = prompt(game, ping=post.ping)
        if old := game.row.prompt_message_id:
            await self._courier.retract(post.channel_id, old)
        return await self._courier.send(post.channel_id, message, post.nonce) if message else None


class _Superseded(Exception):
    """A prompt is out of date before it has been sent."""
