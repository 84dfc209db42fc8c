"""Handing mail to the SMTP server."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from email.message import EmailMessage

import aiosmtplib as smtp

from bot.mail.servers import faults
from bot.mail.servers.account import Account
from bot.mail.servers.faults import ServerFault, reason_for
from bot.mail.transport import Undeliverable
from bot.table.jobs.transport import Rejected, TryLater

_FIRST_PERMANENT = 500
_ABOUT_US = (421, 530, 535)
"""It is closing down, or wants a login."""
_OVER_QUOTA = "5.4.5"
_POLICY = "5.7."
_SECONDS_TO_HAND_OVER = 120
"""A server may scan a mail before it answers, and giving up then would send the mail twice."""


async def send(account: Account, mail: EmailMessage) -> None:
    """Raises `ServerFault`, or for this mail alone `TryLater`, `Undeliverable` or `Rejected`."""
    async with _logged_in(account) as client:
        try:
            await client.send_message(mail, sender=account.address, timeout=_SECONDS_TO_HAND_OVER)
        except smtp.SMTPRecipientsRefused as refusals:
            raise _meaning_of(refusals.recipients[0], account) from None
        except smtp.SMTPResponseException as refusal:
            raise _meaning_of(refusal, account) from None
        except smtp.SMTPNotSupported:  # The recipient's address is not ASCII.
            raise Undeliverable from None
        except (smtp.SMTPException, OSError) as error:
            raise TryLater(reason_for(error, account.server)) from None


async def check(account: Account) -> None:
    """It goes as far as naming the sender, and sends nothing."""
    async with _logged_in(account) as client:
        try:
            await client.mail(account.address)
        except smtp.SMTPResponseException as refusal:
            raise _meaning_of(refusal, account) from None


@asynccontextmanager
async def _logged_in(account: Account) -> AsyncIterator[smtp.SMTP]:
    server = account.server
    client = smtp.SMTP(
        hostname=server.host,
        port=server.port,
        use_tls=server.starts_with_tls,
        start_tls=False if server.starts_with_tls else None,  # None is wherever it is offered.
        tls_context=account.tls,
        timeout=account.timeout,
        # By default, every recipient would learn this machine's name.
        local_hostname=account.address.rpartition("@")[2],
    )
    with closing(client):
        try:
            await client.connect()
            if not (client.get_transport_info("sslcontext") or server.may_lack_tls):
                raise ServerFault(server, faults.NO_STARTTLS.format("smtp"))
            await client.login(account.user, account.password.get_secret_value())
            yield client
        except smtp.SMTPAuthenticationError as error:
            is_final = error.code >= _FIRST_PERMANENT
            reason = faults.WRONG_PASSWORD if is_final else faults.LOGIN_UNAVAILABLE
            raise ServerFault(server, reason) from None
        except (smtp.SMTPException, OSError) as error:
            raise ServerFault(server, reason_for(error, server)) from None
        with suppress(smtp.SMTPException, OSError):
            await client.quit()


def _meaning_of(refusal: smtp.SMTPResponseException, account: Account) -> Exception:
    """The server's words may hold the recipient's address, which stays out of the log."""
    code, words = refusal.code, " ".join(refusal.message.split())
    if isinstance(refusal, smtp.SMTPSenderRefused):
        return ServerFault(account.server, f"it will not send as mail_address: {code} {words}")
    if code in _ABOUT_US or words.startswith(_OVER_QUOTA):
        return ServerFault(account.server, f"it is taking no mail from us, with code {code}")
    reason = f"the SMTP server refused it with code {code}"
    if code < _FIRST_PERMANENT:
        return TryLater(reason)
    if not isinstance(refusal, smtp.SMTPRecipientRefused):
        return Rejected(reason)
    # Some servers refuse the sender, or to relay for it, only once they hear of a recipient.
    return TryLater(reason) if words.startswith(_POLICY) else Undeliverable()
