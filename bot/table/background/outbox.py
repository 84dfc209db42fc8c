"""Sending each channel what it is owed, in order."""

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from typing import Protocol

from sqlalchemy import Delete, Update
from sqlmodel import col, delete, select, update

from bot.storage.errors import StorageError
from bot.storage.models import GameRow, PostKind, PostRow
from bot.table.alerts import pinging
from bot.table.background.places import lose_channel
from bot.table.game import Game
from bot.table.messages import Attachment, DamagedGame, Message
from bot.table.pictures import Scene, changes_since_last_picture, seat_labels, stage
from bot.table.story import ALTITUDES, shot_of
from bot.table.table import Table
from bot.table.wording.prompts import bare_prompt, nudge, prompt

log = logging.getLogger(__name__)


class Blocked(Exception):
    """The channel takes no posts until somebody there puts something right."""


class Gone(Exception):
    """The channel no longer exists."""


class Rejected(Exception):
    """The channel will never take this one post."""


class Courier(Protocol):
    """A front's way to reach a channel. It may raise `TryLater` or any of the above."""

    async def send(self, channel_id: int, message: Message, nonce: str) -> int | None:
        """The new message's id. Sending twice with one nonce should make one message."""

    async def send_directly(self, user_id: int, message: Message, nonce: str) -> None: ...

    async def retract(self, channel_id: int, message_id: int) -> None: ...


class Outbox:
    def __init__(self, table: Table, courier: Courier, on_recovery: Callable[[int], None]) -> None:
        self._table = table
        self._courier = courier
        self._on_recovery = on_recovery
        self._behind: set[int] = set()
        """The channels whose last delivery did not finish."""
        self.blocked: dict[int, Blocked] = {}
        self._unsaved: dict[int, list[Update | Delete]] = {}
        """What records each channel's last post as sent. A full disk may outlast its nonce."""
        self._replaced: dict[int, int] = {}
        """The prompt that each channel's last post replaced, until it is deleted."""

    async def deliver(self, channel_id: int) -> None:
        self.blocked.pop(channel_id, None)
        was_behind = channel_id in self._behind
        self._behind.add(channel_id)
        try:
            await self._finish_last_post(channel_id)
            while post := await self._next_post(channel_id):
                self._unsaved[channel_id] = await self._send(post)
                await self._finish_last_post(channel_id)
            self._behind.discard(channel_id)
            if was_behind:
                self._on_recovery(channel_id)
        except Blocked as reason:
            self.blocked[channel_id] = reason
            log.warning("Posts to channel %d wait for its next command: %s", channel_id, reason)
        except Gone:
            log.warning("Channel %d is gone, so its posts are dropped", channel_id)
            self._replaced.pop(channel_id, None)
            await lose_channel(self._table, channel_id)

    async def _next_post(self, channel_id: int) -> PostRow | None:
        await self._table.right_of_way.give_way()
        query = select(PostRow).where(PostRow.channel_id == channel_id).order_by(col(PostRow.id))
        async with self._table.database.reading() as session:
            return (await session.exec(query.limit(1))).first()

    async def _finish_last_post(self, channel_id: int) -> None:
        if old := self._replaced.get(channel_id):
            await self._courier.retract(channel_id, old)
            del self._replaced[channel_id]
        if statements := self._unsaved.get(channel_id):
            await self._table.right_of_way.give_way()
            async with self._table.database.writing() as session:
                for statement in statements:
                    await session.exec(statement)
            del self._unsaved[channel_id]

    async def _send(self, post: PostRow) -> list[Update | Delete]:
        """Returns what must be saved afterwards."""
        await self._table.right_of_way.give_way()
        bookkeeping = None
        try:
            if post.kind is PostKind.STORY:
                await self._tell(post)
            elif post.kind is PostKind.ALERT:
                await self._alert(post)
            else:
                bookkeeping = await self._prompt(post)
        except (Rejected, DamagedGame) as reason:
            log.error("Game %d: a post is skipped: %s", post.game_id, reason)
        # SQLite reuses ids, so the id alone would not be safe to delete twice.
        done = delete(PostRow).where(col(PostRow.id) == post.id, col(PostRow.nonce) == post.nonce)
        return [done] if bookkeeping is None else [bookkeeping, done]

    async def _hand_over(self, post: PostRow, message: Message) -> int | None:
        try:
            return await self._courier.send(post.channel_id, message, post.nonce)
        except Rejected as reason:
            if message.attachment is None:
                raise
            log.error("Game %d: a post goes without its picture: %s", post.game_id, reason)
        return await self._courier.send(post.channel_id, _without_picture(message), post.nonce)

    async def _tell(self, post: PostRow) -> None:
        message = Message(post.text, pings=tuple(post.mentions))
        if post.shot:
            message = await _illustrated(message, self._picture(post))
        await self._hand_over(post, message)

    async def _alert(self, post: PostRow) -> None:
        for user in post.mentions:
            direct = Message(f"In <#{post.channel_id}>: {post.text}")
            if not await self._reaches(user, direct, post):
                await self._hand_over(post, Message(pinging([user], post.text), pings=(user,)))

    async def _reaches(self, user_id: int, message: Message, post: PostRow) -> bool:
        with suppress(Blocked, Gone, Rejected):
            await self._courier.send_directly(user_id, message, post.nonce)
            return True
        return False

    async def _picture(self, post: PostRow) -> Attachment:
        easel, shot = self._table.easel, shot_of(post)
        assert shot
        async with self._table.look(post.game_id) as game:
            if shot.occasion == ALTITUDES:
                phase_ends = await game.history.phase_ends(shot.moment.revision)
                drawing = easel.altitudes(post.guild_id, phase_ends, seat_labels(game))
            else:
                drawing = easel.board(post.guild_id, await stage(game, shot))
        return await drawing

    async def _prompt(self, post: PostRow) -> Update | None:
        """Send a prompt unless a newer one is owed. Returns what must be saved afterwards."""
        newer_prompts = select(PostRow).where(
            PostRow.channel_id == post.channel_id,
            PostRow.game_id == post.game_id,
            col(PostRow.kind).in_({PostKind.PROMPT, post.kind}),
            PostRow.id > post.id,
        )
        async with self._table.look(post.game_id) as game:
            newer = (await game.session.exec(newer_prompts.order_by(col(PostRow.id)))).all()
            scene = None if newer else await _scene_for_prompt(game)
        due = game.row.due_user_id
        is_direct, is_current = post.kind is PostKind.DIRECT, post.mentions in ([], [due])
        ping = (post.ping or is_direct) and is_current
        is_last_direct = is_direct and not any(each.kind is PostKind.DIRECT for each in newer)
        if is_last_direct and (
            not ping or not due or await self._reaches(due, _led_by(post, nudge(game)), post)
        ):
            return None
        if newer:
            heir = newer[-1]
            if not ping:
                return None
            text = heir.text if post.text in heir.text else f"{post.text} {heir.text}".strip()
            handing_on_the_alert = update(PostRow).where(col(PostRow.id) == heir.id)
            return handing_on_the_alert.values(ping=True, mentions=post.mentions, text=text)

        await self._table.right_of_way.give_way()
        sent = None
        if message := await self._table.thinker.search(
            post.guild_id, _worded_prompt, game, ping or post.mentions == [due]
        ):
            message = _led_by(post, message) if ping else replace(message, is_quiet=True)
            if scene:
                message = await _illustrated(message, self._table.easel.board(post.guild_id, scene))
            sent = await self._hand_over(post, message)
        # Only now, as nothing can be deleted in an archived thread until a post has woken it.
        if old := game.row.prompt_message_id:
            self._replaced[post.channel_id] = old
        return update(GameRow).where(col(GameRow.id) == post.game_id).values(prompt_message_id=sent)


def _led_by(post: PostRow, message: Message) -> Message:
    return replace(message, text=f"{post.text} {message.text}".strip())


async def _scene_for_prompt(game: Game) -> Scene | None:
    try:
        return await changes_since_last_picture(game)
    except DamagedGame as damage:
        log.error(
            "Game %d: the position last pictured cannot be read: %s", game.row.id, damage.__cause__
        )
        return None


def _worded_prompt(game: Game, ping: bool) -> Message | None:
    """A prompt that cannot be worded must not hold up the posts behind it."""
    try:
        return prompt(game, ping=ping)
    except Exception:
        log.exception("Game %d: its prompt could not be worded", game.row.id)
        return bare_prompt(game, ping=ping)


async def _illustrated(message: Message, drawing: Awaitable[Attachment]) -> Message:
    """A picture that cannot be drawn must not hold up the game."""
    try:
        return replace(message, attachment=await drawing)
    except StorageError:
        raise
    except Exception:
        log.exception("A picture could not be drawn")
        return _without_picture(message)


def _without_picture(message: Message) -> Message:
    text = f"{message.text}\n-# The picture could not be shown.".strip()
    return replace(message, text=text, attachment=None)
