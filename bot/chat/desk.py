"""Where interactions meet the table: acknowledge, ask, and always answer."""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Concatenate, ParamSpec

import discord
from discord.app_commands import Choice

from bot.chat.components import OPTION_LENGTH, press_of
from bot.chat.mentions import CommandMentions
from bot.chat.permissions import obstacle, reason_for
from bot.chat.replies import Reply
from bot.storage.database import has_committed
from bot.storage.errors import Conflict, StorageError
from bot.table.background.staff import Staff
from bot.table.messages import Caller, Message, Option, Refusal, Stamp
from bot.table.requests import controls
from bot.table.table import Table
from bot.table.wording.text import clipped

log = logging.getLogger(__name__)

P = ParamSpec("P")

_SECONDS_TO_WATCH_POSTS = 10
_RESTARTING = "I am restarting, so nothing changed. Try again in a minute."


class Desk:
    def __init__(self, table: Table, staff: Staff, mentions: CommandMentions) -> None:
        self.table = table
        self._staff = staff
        self._mentions = mentions
        self._is_closing = False
        self._unanswered: set[asyncio.Future[None]] = set()

    async def answer(
        self,
        interaction: discord.Interaction,
        request: Callable[Concatenate[Table, Caller, P], Awaitable[Message]],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> None:
        """Put a request to the table, and show the caller its answer or its refusal privately."""
        if self._is_closing:
            await self.turn_away(interaction, _RESTARTING)
            return
        reply = Reply(interaction, self._mentions)
        with self._in_hand():
            await reply.acknowledge()
            has_committed.set(False)
            try:
                message = await request(self.table, self._caller(interaction), *args, **kwargs)
                show = reply.show
            except Exception as error:
                message, show = Message(explain(error)), reply.refuse
            if reason := obstacle(interaction):
                message = replace(message, text=f"{message.text}\n{_cannot_post(reason)}")
            else:
                self._staff.retry_channel(interaction.channel_id or 0)
            try:
                await show(message)
            except Exception as error:
                await reply.show(Message(explain(error)))
        if not reason:
            await self._report_refused_posts(interaction, reply)

    async def turn_away(self, interaction: discord.Interaction, reason: str) -> None:
        reply = Reply(interaction, self._mentions)
        await reply.acknowledge()
        await reply.refuse(Message(reason))

    async def close(self) -> None:
        """Take no more requests, and wait for those in hand."""
        self._is_closing = True
        await asyncio.gather(*self._unanswered)

    async def answer_press(self, interaction: discord.Interaction) -> None:
        if press := press_of(interaction):
            await self.answer(interaction, _pressed, *press)

    async def suggest(
        self,
        interaction: discord.Interaction,
        request: Callable[Concatenate[Table, Caller, P], Awaitable[list[Option]]],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> list[Choice[str]]:
        """Nothing is offered for text that is longer than any suggestion can be."""
        texts = (each for each in (*args, *kwargs.values()) if isinstance(each, str))
        if any(len(text) > OPTION_LENGTH for text in texts):
            return []
        try:
            options = await request(self.table, self._caller(interaction), *args, **kwargs)
        except (Refusal, StorageError):
            return []
        except Exception:
            log.exception("Suggestions could not be made")
            return []
        return [
            Choice(name=clipped(option.label.strip(), OPTION_LENGTH), value=option.value)
            for option in options
            if len(option.value) <= OPTION_LENGTH
        ]

    @contextmanager
    def _in_hand(self) -> Iterator[None]:
        answered = asyncio.get_running_loop().create_future()
        self._unanswered.add(answered)
        try:
            yield
        finally:
            self._unanswered.discard(answered)
            if not answered.done():
                answered.set_result(None)

    async def _report_refused_posts(self, interaction: discord.Interaction, reply: Reply) -> None:
        """Only posting shows some obstacles, and the answer does not wait for that."""
        refusal = None
        with suppress(TimeoutError):
            async with asyncio.timeout(_SECONDS_TO_WATCH_POSTS):
                refusal = await self._staff.blockage(interaction.channel_id or 0)
        if refusal:
            await reply.add(_cannot_post(reason_for(refusal, interaction)))

    def _caller(self, interaction: discord.Interaction) -> Caller:
        member, channel_id = interaction.user, interaction.channel_id
        if isinstance(member, discord.User) or channel_id is None:
            raise Refusal("Everest is played in a server. Try that in one of its channels.")
        has_role = any(map(member.get_role, self.table.settings.moderator_roles))
        channel = interaction.channel
        return Caller(
            guild_id=member.guild.id,
            channel_id=channel_id,
            user_id=member.id,
            name=member.display_name,
            is_moderator=interaction.permissions.manage_guild or has_role,
            top_channel_id=channel.parent_id if isinstance(channel, discord.Thread) else channel_id,
        )


def _cannot_post(reason: str) -> str:
    return f"⚠️ I cannot post here, as {reason}. The game's posts are kept until then."


async def _pressed(table: Table, caller: Caller, stamp: Stamp, command: str) -> Message:
    return await controls.press(table, replace(caller, stamp=stamp), command)


def explain(error: Exception) -> str:
    if isinstance(error, Refusal):
        return str(error)
    outcome = "nothing changed"
    if has_committed.get():
        outcome = "your command may have gone through: `/status` will show"
    if isinstance(error, Conflict):
        return f"Somebody else got there at the same moment, and {outcome}. Try again."
    if isinstance(error, StorageError):
        log.error("The database refused a command: %s", error)
        return (
            f"My database is full, locked or out of reach, and {outcome}. "
            "Try again in a minute, and tell the host if it keeps happening."
        )
    reference = secrets.token_hex(4)
    log.error("Unexpected error, reference %s", reference, exc_info=error)
    return f"Something went wrong, and {outcome}. The host can find `{reference}` in the log."
