"""All that release 0.1.0 offered is still offered, in a way that suits those who used it."""

import json
from pathlib import Path

import pytest

from tests.promises import interface

RECORDED = Path(__file__).parents[1] / "fixtures" / "0.1.0-interface"


def released(part):
    return json.loads((RECORDED / f"{part}.json").read_text(encoding="utf-8"))


def breaks(old, new, where=""):
    """Additions are allowed, but for a parameter that must be given."""
    if isinstance(old, dict):
        for key, value in old.items():
            if key in new:
                yield from breaks(value, new[key], f"{where}/{key}")
            elif key != "required":
                yield f"{where}/{key} is gone"
        if where.endswith("/parameters"):
            for key, parameter in new.items():
                if "required" in parameter and "required" not in old.get(key, {}):
                    yield f"{where}/{key} is now required"
    elif isinstance(old, list):
        yield from (f"{where}/{each} is gone" for each in old if each not in new)
    elif old != new:
        yield f"{where} was {old}, and is {new}"


def test_python_names():
    assert list(breaks(released("python"), interface.python_names())) == []


async def test_slash_commands():
    assert list(breaks(released("slash"), await interface.slash_commands())) == []


def test_terminal_commands():
    assert list(breaks(released("terminal"), interface.terminal_commands())) == []


def test_settings():
    assert list(breaks(released("settings"), interface.settings())) == []


@pytest.mark.parametrize(
    ("parameters", "found"),
    [
        ({"a": {"choices": [1, 2]}, "b": {}}, []),
        ({}, ["/parameters/a is gone"]),
        ({"a": {"choices": [2]}}, ["/parameters/a/choices/1 is gone"]),
        ({"a": {"choices": [1]}, "b": {"required": True}}, ["/parameters/b is now required"]),
    ],
)
def test_only_what_would_stop_an_old_caller_is_a_break(parameters, found):
    old = {"parameters": {"a": {"required": True, "choices": [1]}}}
    assert list(breaks(old, {"parameters": parameters})) == found
