"""What can be wrong with a mail server, in words for the host."""

import socket
import ssl

from bot.mail_server import MailServer
from bot.table.jobs.transport import TryLater

NO_STARTTLS = "it offers no STARTTLS, and I send no password unencrypted. Try {}s://"
WRONG_PASSWORD = (
    "it refused the user name or mail_password. Many providers want an app password here"
)
LOGIN_UNAVAILABLE = "it cannot check logins just now"


class ServerFault(TryLater):
    """No mail at all can pass, until the server or the settings are put right."""

    def __init__(self, server: MailServer, reason: str) -> None:
        super().__init__(f"{server}: {reason.rstrip('.')}")


def reason_for(error: BaseException, server: MailServer) -> str:
    """Why a connection failed. The libraries wrap the error that says so."""
    match error:
        case ssl.SSLCertVerificationError():
            return f"its certificate is not trusted: {error.verify_message}"
        case ssl.SSLError(reason="WRONG_VERSION_NUMBER" | "RECORD_LAYER_FAILURE"):
            return "it does not begin with TLS on that port. For STARTTLS, use imap:// or smtp://"
        case socket.gaierror():
            return "no host of that name was found"
        case ConnectionRefusedError():
            return "nothing is listening there. Check the host and the port"
        case TimeoutError() if server.starts_with_tls:
            return "it did not answer in time"
        case TimeoutError():
            return "it did not answer in time. If that port is for TLS, use imaps:// or smtps://"
    if error.__cause__:
        return reason_for(error.__cause__, server)
    return " ".join(str(error).split()) or "the connection was lost"
