"""Making the commands that a text names tappable."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from discord import AppCommandOptionType, AppCommandType

from bot.chat.markup import MESSAGE_LENGTH

# Escapes and other code are matched only to step over them, so that users' text stays text.
_COMMAND = re.compile(r"\\.|```.*?```|`/(?P<command>[^`\\\n]+)`|`[^`]*`", re.DOTALL)
_NESTING = (AppCommandOptionType.subcommand.value, AppCommandOptionType.subcommand_group.value)


class CommandMentions:
    def __init__(self) -> None:
        self._ids: dict[str, str] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._ids

    def learn(self, registered: Sequence[Mapping[str, Any]]) -> None:
        """Take the ids from Discord's list of commands."""
        self._ids = {
            name: command["id"]
            for command in registered
            if command["type"] == AppCommandType.chat_input.value
            for name in _full_names(command)
        }

    def apply(self, text: str) -> str:
        """Turn each `/command` into a mention, as far as one message has room."""
        room = MESSAGE_LENGTH - len(text)

        def replacement(found: re.Match[str]) -> str:
            nonlocal room
            mention = self._mention(found["command"] or "")
            if mention is None or (growth := len(mention) - len(found[0])) > room:
                return found[0]
            room -= growth
            return mention

        return _COMMAND.sub(replacement, text)

    def _mention(self, command: str) -> str | None:
        """A mention cannot carry options, so those follow it as code."""
        for name, id_ in self._ids.items():
            if f"{command} ".startswith(f"{name} "):
                options = command.removeprefix(name).strip()
                return f"</{name}:{id_}> `{options}`" if options else f"</{name}:{id_}>"
        return None


def _full_names(entry: Mapping[str, Any]) -> Iterator[str]:
    children = [option for option in entry.get("options") or () if option["type"] in _NESTING]
    if not children:
        yield entry["name"]
    for child in children:
        yield from (f"{entry['name']} {name}" for name in _full_names(child))
