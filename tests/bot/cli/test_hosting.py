import sys
import tomllib
from pathlib import Path

import pytest

from bot.features.lobby import board_names
from bot.fronts.terminal import HOST
from bot.messages.message import Typing
from bot.settings import Settings, load_settings
from bot.storage.database import Database
from bot.table import Table

EXAMPLE = Path(__file__).parents[3] / "config.example.toml"


def test_run_without_a_token_prints_the_steps(everest):
    run = everest("run")

    assert run.status == 2
    assert "Set DISCORD_TOKEN" in run.err


def test_the_example_file_shows_every_setting_with_its_default(everest):
    assert everest("check", "--config", EXAMPLE).status == 0
    assert load_settings(EXAMPLE) == Settings()
    assert set(tomllib.loads(EXAMPLE.read_text(encoding="utf-8"))) == set(Settings.model_fields)


def test_check_notes_a_missing_token_and_database_and_creates_nothing(everest):
    run = everest("check")

    assert run.status == 0
    assert "no token yet" in run.out
    assert "no contact yet" in run.out
    assert "no privacy_policy yet" in run.out
    assert "no database yet" in run.out
    assert "no folder boards" in run.out
    assert not Path("everest.db").exists()


def test_variables_override_the_file_and_the_token_is_masked(everest, monkeypatch):
    Path("config.toml").write_text('turn_limit = 12\ndatabase = "mine.db"\ntoken = "from-file"')
    monkeypatch.setenv("EVEREST_TURN_LIMIT", "20")
    monkeypatch.setenv("EVEREST_MODERATOR_ROLES", "7, 8")
    monkeypatch.setenv("DISCORD_TOKEN", "very-secret")

    run = everest("check")

    assert "turn_limit = 20" in run.out
    assert "database = mine.db" in run.out
    assert "moderator_roles = [7, 8]" in run.out
    assert "very-secret" not in run.out
    assert load_settings().token.get_secret_value() == "very-secret"


async def test_an_empty_boards_setting_offers_nothing_from_the_working_directory():
    Path("config.toml").write_text('boards = ""')
    table = Table(Database("everest.db"), load_settings())

    offered = await board_names(table, HOST, Typing("", 25, 100))

    assert [option.value for option in offered] == ["everest", "ridges", "short"]


@pytest.mark.parametrize("command", ["run", "check"])
def test_a_mailbox_without_the_extra_says_how_to_install_it(everest, monkeypatch, command):
    monkeypatch.setitem(sys.modules, "imapclient", None)
    Path("config.toml").write_text(
        'mail_address = "everest@club.test"\nmail_password = "hunter2"\n'
        'mail_imap = "imaps://hunter2@imap.club.test"\nmail_smtp = "smtps://smtp.club.test"'
    )

    run = everest(command)

    assert run.status == 1
    assert 'pip install ".[mail]"' in run.err
    assert "hunter2" not in run.out
    assert not Path("everest.db").exists()
