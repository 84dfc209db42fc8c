import os

import pytest

from bot.table.workers import workers
from render import draw_board
from tests.bot.club import Club

_DRAWN = {}


@pytest.fixture
async def club(tmp_path):
    async with Club(tmp_path / "everest.db") as club:
        yield club


@pytest.fixture(autouse=True)
def no_settings_from_the_machine(monkeypatch, tmp_path):
    for name in [*os.environ]:
        if name.upper().startswith("EVEREST_") or name.upper() == "DISCORD_TOKEN":
            monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def each_picture_is_drawn_once(monkeypatch):
    """Most tests open the same way, and the real renderer would repeat itself for each."""

    def remembering(*args, **kwargs):
        key = hash(repr((args, kwargs)))
        if key not in _DRAWN:
            _DRAWN[key] = draw_board(*args, **kwargs)
        return _DRAWN[key]

    monkeypatch.setattr(workers, "draw_board", remembering)
