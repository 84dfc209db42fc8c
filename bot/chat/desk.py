"""Where interactions meet the table: acknowledge, ask, and always answer."""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import Concatenate, ParamSpec

import discord
from discord.app_commands import Choice

from bot.chat.components import OPTION_LENGTH, press_of, view_of
from bot.chat.courier import CONNECTION_FAULTS, files_of
from bot.chat.permissions import obstacle
from bot.storage.database import has_committed
from bot.storage.errors import Conflict, StorageError
from bot.table.background.staff import Staff
from bot.table.messages import Caller, Message, Option, Refusal, Stamp
from bot.table.requests import controls
from bot.table.table import Table
from bot.table.wording.text import clipped, pages

log = logging.getLogger(__name__)

P = ParamSpec("P")

_ALREADY_ACKNOWLEDGED = 40060
_RETRY_SECONDS = (0, 1, 4)


class Desk:
    def __init__(self, table: Table, staff: Staff) -> None:
        self.table = table
        self._staff = staff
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
            notice = "I am restarting, so nothing changed. Try again in a minute."
            await interaction.response.send_message(notice, ephemeral=True)
            return
        with self._in_hand():
            await _acknowledge(interaction)
            has_committed.set(False)
            try:
                message = await request(self.table, self._caller(interaction), *args, **kwargs)
            except Exception as error:
                message = Message(explain(error))
                if _is_on_a_private_message(interaction):  # Leave their form as it was.
                    await _insist(partial(interaction.followup.send, message.text, ephemeral=True))
                    return
            try:
                await _show(interaction, self._with_any_obstacle(interaction, message))
            except Exception as error:
                await _show(interaction, Message(explain(error)))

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
        try:
            options = await request(self.table, self._caller(interaction), *args, **kwargs)
        except (Refusal, StorageError):
            return []
        return [
            Choice(name=clipped(option.label, OPTION_LENGTH), value=option.value)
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

    def _with_any_obstacle(self, interaction: discord.Interaction, message: Message) -> Message:
        if reason := obstacle(interaction):
            warning = f"⚠️ I cannot post here, as {reason}. The game's posts are kept until then."
            return replace(message, text=f"{message.text}\n{warning}")
        self._staff.retry_channel(interaction.channel_id or 0)
        return message

    def _caller(self, interaction: discord.Interaction) -> Caller:
        member, channel_id = interaction.user, interaction.channel_id
        if isinstance(member, discord.User) or channel_id is None:
            raise Refusal("Everest is played in a server. Try that in one of its channels.")
        has_role = any(map(member.get_role, self.table.settings.moderator_roles))
        return Caller(
            guild_id=member.guild.id,
            channel_id=channel_id,
            user_id=member.id,
            name=member.display_name,
            is_moderator=interaction.permissions.manage_guild or has_role,
        )


def _is_on_a_private_message(interaction: discord.Interaction) -> bool:
    """Such a control changes that message; anything else gets a new one."""
    return interaction.message is not None and interaction.message.flags.ephemeral


async def _acknowledge(interaction: discord.Interaction) -> None:
    in_place = _is_on_a_private_message(interaction)
    defer = partial(interaction.response.defer, ephemeral=True, thinking=not in_place)
    try:
        await defer()
    except CONNECTION_FAULTS:
        try:
            await defer()
        except discord.HTTPException as error:
            if error.code != _ALREADY_ACKNOWLEDGED:  # If so, the first attempt got through.
                raise


async def _show(interaction: discord.Interaction, message: Message) -> None:
    first, *rest = pages(message.text)
    await _insist(
        lambda: interaction.edit_original_response(
            content=first, attachments=files_of(message), view=view_of(message)
        )
    )
    for page in rest:
        await _insist(partial(interaction.followup.send, page, ephemeral=True))


async def _insist(send: Callable[[], Awaitable[object]]) -> None:
    """discord.py tries again after an error from Discord, but not after a dropped connection."""
    for delay in _RETRY_SECONDS:
        with suppress(*CONNECTION_FAULTS):
            await send()
            return
        await asyncio.sleep(delay)
    await send()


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
