"""A package uses another only through the names in an `__all__`."""

import ast
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PUBLIC = (
    *("engine", "engine.actions", "engine.boards", "engine.computer", "engine.decisions"),
    *("engine.events", "engine.notation", "engine.simulation", "engine.text", "render"),
)


def private_imports(source, packages):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            modules = (each.name for each in node.names if each.name.split(".")[0] in packages)
            yield from (module for module in modules if module not in PUBLIC)
        elif isinstance(node, ast.ImportFrom) and (node.module or "").split(".")[0] in packages:
            public = import_module(node.module).__all__ if node.module in PUBLIC else ()
            names = (f"{node.module}.{each.name}" for each in node.names if each.name not in public)
            yield from (name for name in names if name not in PUBLIC)


@pytest.mark.parametrize(("user", "used"), [("bot", {"engine", "render"}), ("render", {"engine"})])
def test_only_public_names_are_imported(user, used):
    found = [
        f"{path.relative_to(ROOT)}: {private}"
        for path in (ROOT / user).rglob("*.py")
        for private in private_imports(path.read_bytes(), used)
    ]
    assert found == []


@pytest.mark.parametrize(
    ("line", "private"),
    [
        ("from engine import State, actions", []),
        ("from engine import game", ["engine.game"]),
        ("from engine.state import State", ["engine.state.State"]),
        ("from engine.text import clipped, listed", ["engine.text.clipped"]),
        ("import engine.rules, engine.text, json", ["engine.rules"]),
    ],
)
def test_a_private_import_is_noticed(line, private):
    assert list(private_imports(line, {"engine"})) == private
