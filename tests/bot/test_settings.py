from pathlib import Path

import pytest

from bot.settings import SettingsError, load_settings

CLEAN = """\
token = "abc"
database = "games.db"
moderator_roles = [123456789012345678, 876543210987654321]
turn_limit = 12
log_level = "debug"
"""


def read(content):
    Path("config.toml").write_bytes(content.encode() if isinstance(content, str) else content)
    return load_settings()


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("[", '["').replace(", ", '", "').replace("]", '"]'),
        CLEAN.replace("[", '"').replace("]", '"'),
        CLEAN.replace("= 12\n", '= "12"\n').replace("debug", "DEBUG"),
        CLEAN.replace(" =", "\xa0=")
        .replace('"abc"', '" abc "')
        .replace('"games.db"', '"games.db "'),
    ],
    ids=["bom", "utf-16", "crlf", "cr", "quoted ids", "one string", "quoted number", "spaces"],
)
def test_a_file_reads_the_same_however_it_was_saved(content):
    assert read(content) == read(CLEAN)


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("turn_limt = 3", "turn_limt is not a setting. Did you mean turn_limit?"),
        ('DISCORD_TOKEN = "x"', "Did you mean token?"),
        ('log_level = "warn"', 'Did you mean "warning"?'),
        ("turn_limit = 100", "turn_limit = 100: .* 99"),
        ("turn_limit = true", "turn_limit = True: give a number"),
        ("reminder_hours = nan", "reminder_hours = nan"),
        ('moderator_roles = ["Mods"]', "moderator_roles = 'Mods'"),
        ("moderator_roles = true", "moderator_roles = True"),
        ("token = 123", "token must be text"),
        (r'database = "C:\bots\new.db"', "database: .* single quotes"),
        (r'database = "C:\Users\me.db"', "line 1.* single ones"),
        ('database = "mysql://host/games"', "database: give a file path, or a URL like"),
        (r'boards = "C:\boards"', "boards = .* single quotes"),
        ('boards = "~nobody-at-all/boards"', "boards = .* no such home folder"),
        ('database = "~nobody-at-all/games.db"', "database: .* no such home folder"),
        (f'contact = "{"x" * 301}"', "contact is too long: .* 300 characters"),
        ('privacy_policy = "example.org/privacy"', "privacy_policy = .* like https://"),
        ('privacy_policy = "ftp://example.org"', "privacy_policy = .* like https://"),
        ('privacy_policy = "https://example.org or ask me"', "give one link"),
        ('privacy_policy = "https://example.org:port"', "privacy_policy = .* valid URL"),
        ("shard_count = 2\nshards = [0]", "shards = .* move to PostgreSQL"),
        (
            'database = "postgresql:///games"\nshard_count = 2\nshards = [2]',
            "less than shard_count",
        ),
    ],
)
def test_a_mistake_is_named(line, complaint):
    with pytest.raises(SettingsError, match=complaint):
        read(line)


@pytest.mark.parametrize(
    ("typed", "folder"),
    [("", None), (" ", None), (".", Path()), (" mine ", Path("mine")), ("~/b", Path.home() / "b")],
)
def test_the_boards_folder_is_read_as_the_database_file_is(typed, folder):
    assert read(f'boards = "{typed}"').boards == folder


def test_the_contact_is_one_line_and_the_policy_is_a_link():
    settings = read(
        'contact = "Ann,\\n ann@example.org"\nprivacy_policy = " https://example.org/p"'
    )

    assert settings.contact == "Ann, ann@example.org"
    assert settings.privacy_policy == "https://example.org/p"


def test_every_mistake_is_named_at_once():
    with pytest.raises(SettingsError, match=r"(?s)bords.*turn_limit.*log_level"):
        read('bords = "x"\nturn_limit = 0\nlog_level = "loud"')


def test_a_misspelt_variable_is_named_and_a_stranger_is_left_alone(monkeypatch):
    monkeypatch.setenv("EVEREST_PORT", "80")
    load_settings()

    monkeypatch.setenv("EVEREST_DATABASE_URL", "elsewhere.db")
    with pytest.raises(SettingsError, match="Did you mean EVEREST_DATABASE"):
        load_settings()


@pytest.mark.parametrize(
    "address",
    [
        "postgresql://me:x@hunter2@host/games",
        "postgresql://me:x@hunter2/y@host/games",
        "postgresql:/me:hunter2@host/games",
        "postgresql://me:hunter2/games",
        "me:hunter2@host/games",
        "host=here password=hunter2",
    ],
)
def test_a_malformed_url_is_refused_without_its_password(address):
    with pytest.raises(SettingsError) as refusal:
        read(f'database = "{address}"')

    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_accents_are_kept_however_the_file_was_saved(encoding):
    assert read('contact = "Zoë"'.encode(encoding)).contact == "Zoë"
