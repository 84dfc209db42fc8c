"""Sending mail over a few connections, and holding it while the server is out."""

import asyncio
from email.message import EmailMessage

from bot.mail.servers import smtp
from bot.mail.servers.account import Account
from bot.mail.servers.faults import ServerFault
from bot.mail.servers.outages import Outage

_MOST_CONNECTIONS = 3
"""Providers allow few, and a wrong password must not be tried once for every waiting mail."""


class Sender:
    def __init__(self, account: Account) -> None:
        self._account = account
        self._connections = asyncio.Semaphore(_MOST_CONNECTIONS)
        self.outage = Outage("Sending mail")

    async def send(self, mail: EmailMessage) -> None:
        async with self._connections:
            while fault := await self._attempt(mail):
                await self.outage.wait_after(fault)

    async def _attempt(self, mail: EmailMessage) -> ServerFault | None:
        try:
            await smtp.send(self._account, mail)
        except ServerFault as fault:
            return fault
        except Exception:  # The server is there, and objects only to this mail.
            self.outage.end()
            raise
        self.outage.end()
        return None
