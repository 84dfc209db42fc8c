"""Posting to Discord channels, and telling passing faults from lasting ones."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus

import aiohttp
import discord

from bot.chat.components import view_of
from bot.chat.mentions import CommandMentions
from bot.table.background.errands import TryLater
from bot.table.background.outbox import Blocked, Gone, Rejected
from bot.table.messages import Message

CONNECTION_FAULTS = (aiohttp.ClientError, OSError)
THREAD_CLOSED = (50083, 160005)

_UNKNOWN_CHANNEL = 10003
_UNKNOWN_MESSAGE = 10008
_BUSY = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)
_POST_AT_FAULT = (HTTPStatus.BAD_REQUEST, HTTPStatus.REQUEST_ENTITY_TOO_LARGE)


def files_of(message: Message) -> list[discord.File]:
    if message.attachment is None:
        return []
    name, data, alt = message.attachment
    return [discord.File(io.BytesIO(data), name, description=alt)]


class DiscordCourier:
    def __init__(self, client: discord.Client, mentions: CommandMentions) -> None:
        self._client = client
        self._mentions = mentions

    async def send(self, channel_id: int, message: Message, nonce: str) -> int | None:
        # Unless it is silent, a post notifies all whose setting is All Messages.
        return await self._post(
            channel_id, message, nonce, silent=message.is_quiet or not message.pings
        )

    async def send_directly(self, user_id: int, message: Message, nonce: str) -> None:
        with _faults_sorted(self._client):
            channel = await self._client.create_dm(discord.Object(user_id))
        await self._post(channel.id, message, nonce, silent=False)

    async def retract(self, channel_id: int, message_id: int) -> None:
        channel = self._client.get_partial_messageable(channel_id)
        # A prompt that cannot be deleted does no harm: its controls know that they are old.
        with suppress(Blocked, Rejected, _AlreadyDeleted), _faults_sorted(self._client):
            await channel.get_partial_message(message_id).delete()

    async def _post(
        self, channel_id: int, message: Message, nonce: str, *, silent: bool
    ) -> int | None:
        # A partial channel reaches archived threads too, which the cache forgets.
        channel = self._client.get_partial_messageable(channel_id)
        allowed = discord.AllowedMentions.none()
        allowed.users = [discord.Object(user_id) for user_id in message.pings]
        with suppress(_AlreadyDeleted), _faults_sorted(self._client):
            sent = await channel.send(
                self._mentions.apply(message.text),
                files=files_of(message),
                view=view_of(message) or discord.utils.MISSING,
                allowed_mentions=allowed,
                nonce=nonce,
                silent=silent,
            )
            return sent.id
        return None


class _AlreadyDeleted(Exception):
    pass


@contextmanager
def _faults_sorted(client: discord.Client) -> Iterator[None]:
    if client.is_closed():
        raise TryLater("the connection to Discord is closed")
    try:
        yield
    except discord.HTTPException as error:
        if error.code == _UNKNOWN_CHANNEL:
            raise Gone from error
        if error.code == _UNKNOWN_MESSAGE:
            raise _AlreadyDeleted from error
        if error.status in _BUSY or error.status >= 500:
            raise TryLater(f"Discord answered {error.status}") from error
        is_hopeless = error.status in _POST_AT_FAULT and error.code not in THREAD_CLOSED
        fault = Rejected if is_hopeless else Blocked
        raise fault(f"Discord answered {error.status}: {error.text}") from error
    except (*CONNECTION_FAULTS, discord.RateLimited) as error:
        # Not its repr, which may hold the request's headers and so the token.
        raise TryLater(f"{type(error).__name__}: {error}") from error
