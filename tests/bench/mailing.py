"""Play by mail, through the real `everest run` and the servers that .ci/mail installs."""

import shutil
from time import monotonic

from engine import notate
from engine.computer import choose
from tests.bench.figures import Figure, percentile
from tests.process.ledger import is_idle
from tests.process.stand_in import StandIn, until

REPLIES = 40


async def mail(_turns, folder):
    """Each answer tells of the computer's moves too, and has a picture of the full board."""
    if not all(shutil.which(name, path="/usr/sbin") for name in ("dovecot", "exim4")):
        yield "mail: not measured, as it needs Dovecot and Exim. See .ci/mail"
        return
    # Imported late, as they cannot be on Windows.
    from tests.process.mail.people import Correspondent, MailBot
    from tests.process.mail.servers import MailServers

    async with (
        MailServers() as servers,
        StandIn() as discord,
        MailBot(servers, discord, folder / "mail.db", token="", log_level="info") as bot,
    ):
        ann, waits = Correspondent(servers, "Ann"), []
        await ann.ask("add-computer\nstart", await ann.sit_down("new"))
        while len(waits) < REPLIES:
            await until(lambda: is_idle(bot.database))
            if (game := await bot.game()).state.result:
                break
            asking = await ann.mail_about(bot, game.timeline.revision)
            reply, before = ann.draft(f"{notate(choose(game.state).move)}!", asking), len(ann.inbox)
            servers.drop(reply.as_bytes())
            arrived_at = monotonic()
            await until(lambda before=before: len(ann.inbox) > before)
            waits.append(monotonic() - arrived_at)
    yield Figure(f"{len(waits)} mails answered, median", percentile(waits, 50), "s")
    yield Figure(f"{len(waits)} mails answered, slowest", max(waits), "s", at_most=5)
