"""Reading and sending, against real servers."""

import asyncio
import socket
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta
from email import message_from_bytes
from email.message import EmailMessage

import pytest
from imapclient import IMAPClient

from bot.mail.incoming import MOST_BYTES
from bot.mail.model.mailbox import Lease
from bot.mail.servers import imap, smtp
from bot.mail.servers.account import Account
from bot.mail.servers.faults import ServerFault
from bot.mail.servers.reading import MOST_AT_FIRST, MOST_TRIES, Reader
from bot.mail.transport import Undeliverable
from bot.settings import Settings
from bot.storage.database import Database
from bot.storage.errors import StorageError
from bot.table.jobs.transport import Rejected, TryLater
from tests.process.mail.servers import BOT, HOST, PASSWORD
from tests.process.stand_in import until

_WELL_BEFORE_IDLE_ENDS = 30


def account(servers, protocol, **changes):
    return Account.of(Settings(**servers.settings | changes), protocol)._replace(tls=servers.tls)


def mail(subject, to=BOT, text="Hello"):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = BOT, to, subject
    message.set_content(text)
    return message


class Desk:
    """It notes the subject of each mail that it is brought."""

    def __init__(self, servers, lease):
        self.servers, self.lease = servers, lease
        self.brought, self.sizes, self.on_receiving = [], {}, lambda _: None

    def drop(self, *subjects, at=None, text="Hello"):
        for subject in subjects:
            self.servers.drop(mail(subject, text=text).as_bytes(), at=at)

    @asynccontextmanager
    async def reading(self):
        reader = Reader(account(self.servers, "imap"), self.lease, self._receive)
        task = asyncio.create_task(reader.run())
        try:
            yield
            await reader.mail_in_hand.acquire()
        finally:
            task.cancel()
            await asyncio.wait([task])

    async def has(self, subject):
        await until(lambda: subject in self.brought, _WELL_BEFORE_IDLE_ENDS)

    async def _receive(self, data, size):
        self.brought.append(subject := message_from_bytes(data)["Subject"])
        self.sizes[subject] = len(data), size
        self.on_receiving(subject)


@pytest.fixture
async def desk(servers, tmp_path, monkeypatch):
    monkeypatch.setattr("bot.mail.servers.outages._FIRST_WAIT_SECONDS", 0.01)
    async with Database(str(tmp_path / "everest.db")) as database:
        lease = Lease(database, lambda: datetime.now(UTC))
        await lease.hold()
        yield Desk(servers, lease)


def webmail(servers):
    client = IMAPClient(HOST, servers.ports["imaps"], ssl_context=servers.tls)
    client.plain_login(BOT, PASSWORD)
    client.select_folder("INBOX")
    return client


@pytest.mark.parametrize("servers", [{}, {"has_idle": False}], indirect=True, ids=["idle", "poll"])
async def test_a_mail_that_arrives_while_another_is_read_is_not_missed(desk):
    desk.on_receiving = lambda subject: subject == "2" and desk.drop("3")
    desk.drop("1")
    async with desk.reading():
        await desk.has("1")
        desk.drop("2")
        await desk.has("3")

    assert desk.brought == ["1", "2", "3"]


async def test_the_owner_may_read_the_mail_first_and_finds_it_as_it_was(desk, servers):
    desk.drop("opened")
    with webmail(servers) as client:
        client.add_flags([1], [rb"\Seen"])
    desk.drop("unopened")

    async with desk.reading():
        await desk.has("unopened")
    desk.drop("later")
    async with desk.reading():
        await desk.has("later")

    assert desk.brought == ["opened", "unopened", "later"]
    with webmail(servers) as client:
        assert (client.search("SEEN"), client.search("UNSEEN")) == ([1], [2, 3])


async def test_the_first_start_leaves_old_mail_alone(desk, servers):
    desk.drop(*["old"] * 2000, at=datetime.now(UTC) - timedelta(days=30))
    webmail(servers).logout()  # Dovecot numbers what it finds together in an order of its own.
    async with desk.reading():
        desk.drop("new")
        await desk.has("new")

    assert desk.brought == ["new"]


async def test_the_first_start_reads_only_the_latest_of_much_recent_mail(desk):
    desk.drop(*map(str, range(200)))
    async with desk.reading():
        await desk.has("199")

    assert desk.brought == [str(number) for number in range(200 - MOST_AT_FIRST, 200)]


async def test_no_mail_is_lost_when_the_server_numbers_them_afresh(desk, servers):
    desk.drop("1", "2")
    async with desk.reading():
        await desk.has("2")
    await servers.imap.stop()
    inbox = servers.mailbox(BOT)
    for file in (*inbox.glob("dovecot*"), *inbox.glob("new/*"), *inbox.glob("cur/*")):
        file.unlink()
    (inbox / "dovecot-uidlist").write_text("3 V7 N1\n")
    (inbox / "dovecot-uidlist").chmod(0o666)
    desk.drop("3")
    await servers.imap.start()

    async with desk.reading():
        await desk.has("3")

    assert desk.brought == ["1", "2", "3"]


async def test_only_the_headers_of_a_huge_mail_are_fetched(desk):
    desk.drop("huge", text="A line of it\n" * (MOST_BYTES // 12))
    async with desk.reading():
        await desk.has("huge")

    fetched, size = desk.sizes["huge"]
    assert fetched < 500 < MOST_BYTES < size


@pytest.mark.parametrize(
    ("error", "failures", "tries"),
    [(StorageError, 2, 3), (StorageError, 99, MOST_TRIES), (ValueError, 99, 1)],
)
async def test_a_mail_that_fails_holds_up_the_next_for_only_so_long(desk, error, failures, tries):
    def fail(subject):
        if subject == "bad" and len(desk.brought) <= failures:
            raise error

    desk.on_receiving = fail
    desk.drop("bad", "good")
    async with desk.reading():
        await desk.has("good")

    assert desk.brought == ["bad"] * tries + ["good"]


@pytest.mark.parametrize(
    ("message", "changes", "meaning"),
    [
        (mail("Hi", "nobody@home.test"), {}, Undeliverable),
        (mail("Hi", "full@home.test"), {}, TryLater),
        (mail("Hi", "ann@elsewhere.test"), {}, TryLater),
        (mail("Spam"), {}, Rejected),
        (mail("Hi"), {"mail_password": "wrong"}, ServerFault),
        (mail("Hi"), {"mail_address": "everest@elsewhere.test"}, ServerFault),
    ],
    ids=["no such person", "full", "no relaying", "content", "password", "sender"],
)
async def test_each_refusal_has_its_meaning(servers, message, changes, meaning):
    with pytest.raises(meaning) as refusal:
        await smtp.send(account(servers, "smtp", **changes), message)

    assert refusal.type is meaning


async def log_in_to_imap(account):
    async with imap.opened(account):
        pass


@pytest.mark.parametrize("scheme", ["imap", "imaps", "smtp", "smtps"])
async def test_a_server_that_says_nothing_is_given_up_on(servers, scheme):
    protocol = scheme[:4]
    with socket.create_server((HOST, 0)) as silent:
        url = {f"mail_{protocol}": f"{scheme}://{HOST}:{silent.getsockname()[1]}"}
        impatient = account(servers, protocol, **url)._replace(timeout=0.2)
        attempt = log_in_to_imap if protocol == "imap" else smtp.check

        with pytest.raises(ServerFault, match="did not answer in time"):
            await attempt(impatient)
