"""Opening what a release left in tests/fixtures."""

import json
import shutil
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from pathlib import Path

import pytest

from bot.fronts.discord.identity import channel, person
from bot.game.settings import DEFAULTS, GameSettings
from bot.messages.people import Caller
from bot.settings import Settings
from bot.storage.address import database_url, file_url
from bot.storage.backups import copy_database
from bot.storage.database import Database
from bot.table import Table
from tests.bot.mail.office import SETTINGS
from tests.bot.storage.helpers import contents

SAVED_AT = datetime(2027, 1, 4, 12, tzinfo=UTC)
RELEASES = sorted(
    (each.parent for each in Path(__file__).parents[2].glob("fixtures/*/index.json")),
    key=lambda folder: [int(part) for part in folder.name.split(".")],
)


def each_of(releases):
    """Parameters for a fixture. Those since 0.3.0 hold more, and are left to the long run."""
    return [
        pytest.param(each, id=each.name, marks=[pytest.mark.long] * (each in RELEASES[2:]))
        for each in releases
    ]


def settings_in(row):
    """The settings of a game that a release kept in columns. Later ones have their defaults."""
    kept = GameSettings(row["reminder_seconds"], row["deadline_seconds"], row["hints"])
    return DEFAULTS.changed_by(kept)


class Release:
    def __init__(self, folder, table):
        self.folder, self.table = folder, table
        index = json.loads((folder / "index.json").read_bytes())
        self.server, self.games, self.index = index["server"], index["games"], index

    def moderator(self, name):
        return Caller(
            person(1), "Mo", self.server, channel(self.games[name]["channel"]), is_moderator=True
        )

    async def stored(self):
        """Its rows as they were released."""
        return await contents(shutil.copy(self.folder / "everest.sqlite", "released.db"))

    @property
    def started(self):
        return [name for name, facts in self.games.items() if "turn" in facts]

    @property
    def finished(self):
        return [name for name, facts in self.games.items() if facts["status"] == "over"]


@asynccontextmanager
async def opened(folder, address, scratch):
    async with table_from(folder, address, scratch) as table:
        yield Release(folder, table)


@asynccontextmanager
async def table_from(folder, address, scratch):
    saved = shutil.copy(folder / "everest.sqlite", scratch / "everest.db")
    if address != str(saved):
        await copy_database(file_url(saved), database_url(address))
    async with Database(address) as database:
        table = Table(database, Settings.model_construct(**SETTINGS), clock=lambda: SAVED_AT)
        table.cooldowns.enabled = False
        yield table
