import ssl

import pytest
from sqlalchemy import make_url

from bot.storage.libpq import caveat, connect_arguments

PLAIN = "postgresql://me:secret@db.example/games"


def url(options):
    return make_url(f"{PLAIN}?{options}")


@pytest.fixture(autouse=True)
def no_mode_from_the_machine(monkeypatch):
    monkeypatch.delenv("PGSSLMODE", raising=False)


@pytest.mark.parametrize(
    "options",
    [
        "sslmode=require&channel_binding=require",
        "connect_timeout=15&keepalives=1&keepalives_idle=30&gssencmode=disable&sslsni=1",
        "pgbouncer=true&connection_limit=1&schema=public&supa=base-pooler.x",
        "application_name=mine&client_encoding=latin1&target_session_attrs=read-write",
        "options=-c%20search_path%3Dpublic",
    ],
)
async def test_a_providers_options_connect(postgres, command, monkeypatch, options):
    monkeypatch.setenv("EVEREST_DATABASE", f"{postgres}&{options}")

    assert "The database is empty" in (await command("check")).out


@pytest.mark.parametrize(
    "options", ["channel_binding=require", "channel_binding=require&sslmode=prefer", "ssl=true"]
)
def test_what_implies_encryption_never_goes_without(options):
    assert connect_arguments(url(options))["ssl"] == "require"


def test_a_stricter_mode_is_left_in_force(monkeypatch):
    arguments = connect_arguments(url("channel_binding=require&sslmode=verify-full"))
    assert arguments["dsn"] == f"{PLAIN}?sslmode=verify-full"
    assert "ssl" not in arguments

    monkeypatch.setenv("PGSSLMODE", "verify-full")
    assert "ssl" not in connect_arguments(url("channel_binding=require"))


def test_the_systems_certificates_check_the_servers_name():
    context = connect_arguments(url("sslrootcert=system"))["ssl"]

    assert (context.verify_mode, context.check_hostname) == (ssl.CERT_REQUIRED, True)


def test_the_host_is_told_of_channel_binding_unless_the_server_is_verified():
    assert "sslmode=verify-full" in caveat(url("sslmode=require&channel_binding=require"))
    assert caveat(url("sslmode=verify-full&channel_binding=require")) is None
    assert caveat(url("channel_binding=prefer")) is None


@pytest.mark.parametrize(
    "option",
    ["gssencmode=require", "require_auth=scram-sha-256", "schema=mine", "connect_timeout=soon"],
)
def test_an_option_that_cannot_be_honoured_is_named(everest, monkeypatch, tmp_path, option):
    monkeypatch.setenv("EVEREST_DATABASE", f"postgresql:///games?host={tmp_path}&{option}")

    run = everest("check")

    assert run.status == 1
    assert option.partition("=")[0] in run.err
