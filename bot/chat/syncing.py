"""Registering the commands with Discord, but only when they have changed."""

import logging
from collections.abc import Iterable, Mapping
from typing import Any

from discord import app_commands

log = logging.getLogger(__name__)

_FIELDS = ("name", "type", "description", "required", "autocomplete", "choices")
_LIMITS = ("min_value", "max_value", "min_length", "max_length")


async def sync_if_changed(tree: app_commands.CommandTree) -> None:
    assert tree.client.application_id
    registered = await tree.client.http.get_global_commands(tree.client.application_id)
    wanted = [command.to_dict(tree) for command in tree.get_commands()]
    if _by_name(registered) != _by_name(wanted):
        await tree.sync()
        log.info("Registered %d slash commands", len(wanted))


def _by_name(commands: Iterable[Mapping[str, Any]]) -> dict[str, object]:
    return {command["name"]: _essence(command) for command in commands}


def _essence(entry: Mapping[str, Any]) -> object:
    """Discord adds ids and leaves out defaults, so only what we set is compared."""
    return (
        [entry.get(field) or None for field in _FIELDS],
        [entry.get(limit) for limit in _LIMITS],
        [_essence(option) for option in entry.get("options") or ()],
    )
