"""Bringing in each new mail, oldest first.

The database holds how far the inbox has been read, so its owner may open and flag mail freely.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from datetime import UTC, datetime, timedelta
from typing import NoReturn, TypeAlias

from bot.mail.model.mailbox import Lease, Place
from bot.mail.servers import imap
from bot.mail.servers.account import Account
from bot.mail.servers.faults import ServerFault
from bot.mail.servers.imap import Folder, Inbox
from bot.mail.servers.outages import Outage
from bot.storage.errors import StorageError

log = logging.getLogger(__name__)

Receive: TypeAlias = Callable[[bytes, int], Awaitable[None]]

MOST_TRIES = 7
"""At one mail. None is counted while the server or the database is out altogether."""
MOST_AT_FIRST = 50
"""Of the recent mails in an inbox that has never been read."""

_RECENT = timedelta(days=7)
_SECONDS_FOR_A_MAIL = 120


class Reader:
    def __init__(self, account: Account, lease: Lease, receive: Receive) -> None:
        self._account, self._lease, self._receive = account, lease, receive
        self.outage = Outage("Reading mail")
        self.mail_in_hand = asyncio.Lock()

    async def run(self) -> NoReturn:
        while True:
            try:
                await self._read_while_connected()
            except (ServerFault, StorageError) as fault:
                await self.outage.wait_after(fault)
            except Exception as error:
                if not self.outage.is_on:
                    log.exception("Reading mail failed")
                await self.outage.wait_after(error)

    async def _read_while_connected(self) -> NoReturn:
        """A second connection watches throughout, so that no mail slips in between two looks."""
        async with (
            imap.opened(self._account) as inbox,
            imap.opened(self._account) if inbox.can_idle else nullcontext(inbox) as watcher,
        ):
            await watcher.start_watching()
            while True:
                await self._catch_up(inbox)
                self.outage.end()
                await watcher.await_change()

    async def _catch_up(self, inbox: Inbox) -> None:
        folder, place = await inbox.look(), await self._lease.place()
        if place.folder != folder.id:
            place = await _starting_place(inbox, folder, is_first=not place.folder)
            await self._lease.keep(place)
        for uid in await inbox.uids_between(place.last_uid + 1, folder.last_uid):
            async with self.mail_in_hand:
                if place.tries < MOST_TRIES:
                    # Counted beforehand, in case this mail is what ends the process.
                    await self._lease.keep(place._replace(tries=place.tries + 1))
                    await self._bring(inbox, uid)
                else:
                    log.error("The mail with UID %d is skipped after %d tries", uid, place.tries)
                await self._lease.keep(place := Place(folder.id, uid))

    async def _bring(self, inbox: Inbox, uid: int) -> None:
        if (mail := await inbox.fetch(uid)) is None:
            return
        try:
            async with asyncio.timeout(_SECONDS_FOR_A_MAIL):
                await self._receive(mail.data, mail.size)
        except StorageError:
            raise
        except Exception:
            log.exception("The mail with UID %d is skipped", uid)


async def _starting_place(inbox: Inbox, folder: Folder, *, is_first: bool) -> Place:
    """Old mail is left alone. Recent mail may be brought a second time, and acts only once."""
    recent = await inbox.uids_since((datetime.now(UTC) - _RECENT).date())
    wanted = recent[-MOST_AT_FIRST:] if is_first else recent
    return Place(folder.id, wanted[0] - 1 if wanted else folder.last_uid)
