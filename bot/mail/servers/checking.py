"""Logging in to both servers, to tell the host whether they can be used."""

import asyncio
from collections.abc import Awaitable
from typing import NamedTuple

from bot.mail.servers import imap, smtp
from bot.mail.servers.account import Account
from bot.mail.servers.faults import ServerFault
from bot.settings import Settings


class Finding(NamedTuple):
    words: str
    is_usable: bool


async def check_servers(settings: Settings) -> tuple[Finding, Finding]:
    return await asyncio.gather(
        _finding("read", _try_reading(Account.of(settings, "imap"))),
        _finding("sent", _try_sending(Account.of(settings, "smtp"))),
    )


async def _finding(done: str, attempt: Awaitable[str]) -> Finding:
    try:
        return Finding(f"Mail can be {done} at {await attempt}.", is_usable=True)
    except ServerFault as fault:
        return Finding(f"Mail cannot be {done} at {fault}.", is_usable=False)


async def _try_reading(account: Account) -> str:
    async with imap.opened(account) as inbox:
        await inbox.look()
    caveat = f". It has no IDLE, so I will look for mail every {imap.POLL_SECONDS} seconds"
    return f"{account.server}{'' if inbox.can_idle else caveat}"


async def _try_sending(account: Account) -> str:
    await smtp.check(account)
    return str(account.server)
