"""Discord's documented limits, including those that simcord lets through."""

import re

FILE_BYTES = 10 * 2**20


def check_request(body):
    if isinstance(body, list):
        for command in body:
            check_command(command)
    elif isinstance(body, dict):
        check_message(body.get("data") or body)


def check_message(message):
    assert len(message.get("content") or "") <= 2000
    assert len(str(message.get("nonce") or "")) <= 25
    for attachment in message.get("attachments") or ():
        assert 0 < len(attachment["description"]) <= 1024
    check_choices(message.get("choices") or ())
    assert len(message.get("title") or "") <= 45
    rows = message.get("components") or ()
    assert len(rows) <= 5
    controls = [each for row in rows for each in row.get("components") or [row["component"]]]
    assert all(len(row.get("components", ())) <= 5 for row in rows)
    assert all(len(row.get("label", "")) <= 45 for row in rows)
    assert len({control["custom_id"] for control in controls}) == len(controls)
    for control in controls:
        check_control(control)


def check_control(control):
    assert len(control["custom_id"]) <= 100
    assert len(control.get("label") or "") <= 80
    assert len(control.get("placeholder") or "") <= 100
    if "options" in control:
        options = control["options"]
        assert 1 <= len(options) <= 25
        assert len({option["value"] for option in options}) == len(options)
        for option in options:
            assert 0 < len(option["label"]) <= 100
            assert 0 < len(option["value"]) <= 100
            assert len(option.get("description") or "") <= 100


def check_choices(choices):
    assert len(choices) <= 25
    for choice in choices:
        assert 0 < len(choice["name"]) <= 100
        assert 0 < len(str(choice["value"])) <= 100


def check_command(command):
    assert _characters(command) <= 8000


def _characters(entry):
    assert re.fullmatch(r"[-_a-z0-9]{1,32}", entry["name"])
    assert 1 < len(entry["description"]) <= 100
    options, choices = entry.get("options") or (), entry.get("choices") or ()
    assert len(options) <= 25
    check_choices(choices)
    own = len(entry["name"]) + len(entry["description"])
    own += sum(len(choice["name"]) + len(str(choice["value"])) for choice in choices)
    return own + sum(map(_characters, options))
