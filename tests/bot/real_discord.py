"""What Discord and its clients are reported to do, for both imitations to share.

`#n` is an issue in github.com/discord/discord-api-docs.
"""

import re

from discord import MessageFlags

LABEL_LENGTH = 100
DESKTOP_PREVIEW = (550, 350)
"""Roughly: no source confirms it."""

ENTRY_POINT = {"type": 4, "name": "launch", "description": "Launch an activity", "handler": 2}
"""The command that Discord adds to an application when Activities are enabled."""

GUILD_INSTALL, USER_INSTALL = 0, 1

_COMMAND_MENTION = re.compile(r"(?<!\\)</(?P<name>[-\w ]+):(?P<id>\d+)>(?: `(?P<options>[^`]+)`)?")
_SUBCOMMAND_TYPES = (1, 2)


class NothingSent(AssertionError):
    """A real client would send the bot nothing."""


class Client:
    """What one person's app remembers."""

    def __init__(self):
        self._suggested = {}
        self._shown = {}

    def note_suggestions(self, command, option, choices):
        self._suggested[command, option] = choices

    def submit(self, command, options):
        """A command's options as they are sent: a suggested value goes as its label."""
        suggested, self._suggested = self._suggested, {}
        sent = dict(options)
        for option, value in options.items():
            for choice in suggested.get((command, option), ()):
                if choice["value"] == value:
                    sent[option] = label_sent_for(choice)
        return sent

    def pick(self, message_id, custom_id, value):
        """A menu shows its last pick until its id changes (#4801, #7536)."""
        if self._shown.get((message_id, custom_id)) == value:
            raise NothingSent(f"The menu {custom_id} already shows {value!r}")
        self._shown[message_id, custom_id] = value


def label_sent_for(choice):
    """A client may send a label for its value (#7206), and Android checks it (#5433)."""
    label = choice["name"][:LABEL_LENGTH].strip()
    if isinstance(choice["value"], str):
        return label
    if not re.fullmatch(r"-?\d+", label):
        raise NothingSent(f"Android refuses {label!r}, which is not an integer")
    return int(label)


def notifies(body):
    """Whether a new message alerts its readers: it is direct, or their setting is All Messages."""
    return not flags_of(body).silent


def flags_of(body):
    return MessageFlags._from_value(body.get("flags") or 0)


def check_post(body, *, is_direct):
    """A new message notifies only if it is meant for somebody, and a direct one always does."""
    is_for_somebody = is_direct or bool(body["allowed_mentions"].get("users"))
    assert is_direct <= notifies(body) <= is_for_somebody, body
    assert not (is_for_somebody and flags_of(body).components_v2), "An empty notification (#7854)"


def as_read(text, commands):
    """A text with each command mention written as `/command`. Its id must be that command's."""

    def written(found):
        root, *path = found["name"].split()
        entry = {each["id"]: each for each in commands}[found["id"]]
        assert entry["name"] == root, found[0]
        for name in path:
            entry = _subcommands(entry)[name]
        assert not _subcommands(entry), f"{found[0]} is only a group"
        return f"`/{' '.join(filter(None, (found['name'], found['options'])))}`"

    return _COMMAND_MENTION.sub(written, text)


def sync_refusal(registered, wanted):
    """The status and code that Discord would refuse a new list of commands with, if any."""
    had, has = (
        any(command.get("type") == ENTRY_POINT["type"] for command in commands)
        for commands in (registered, wanted)
    )
    return (400, 50240) if had and not has else None


def tag_refusal(body, granted, *, is_own, is_archived):
    """A post's owner may tag it, but only while they may create posts (#5706)."""
    if not (granted.manage_threads or (is_own and granted.send_messages)):
        return 403, 50013, "Missing Permissions"
    if is_archived and body.get("archived") is not False:
        return 400, 50083, "Thread is archived"
    return (400, 50035, "Invalid Form Body") if len(body["applied_tags"]) > 5 else None


def as_registered(command):
    """Defaults are left out, and no `integration_types` means all that the portal has (#7396)."""
    installs = command.get("integration_types") or [GUILD_INSTALL, USER_INSTALL]
    return _without_defaults(command) | {"integration_types": installs, "version": "1"}


def leaves(commands, prefix=""):
    """Each command that can be run, by its full name."""
    for entry in commands:
        if children := _subcommands(entry):
            yield from leaves(children.values(), f"{prefix}{entry['name']} ")
        else:
            yield prefix + entry["name"], entry


def desktop_preview(size):
    """How large the desktop app shows a picture until it is opened."""
    scale = min(1, *(most / side for most, side in zip(DESKTOP_PREVIEW, size, strict=True)))
    return tuple(round(side * scale) for side in size)


def _subcommands(entry):
    options = entry.get("options") or ()
    return {option["name"]: option for option in options if option["type"] in _SUBCOMMAND_TYPES}


def _without_defaults(entry):
    kept = {field: value for field, value in entry.items() if value is not False and value != []}
    if "options" in kept:
        kept["options"] = [_without_defaults(option) for option in kept["options"]]
    return kept
