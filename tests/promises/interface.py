"""What the code offers to programs and people, as plain data.

To record a release, run `uv run python -m tests.promises.interface`.
"""

import asyncio
import json
from enum import EnumType
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import typer
from pydantic import SecretStr

from bot.cli import main
from bot.fronts.mail.commands import REPLIES, VERBS, is_a_command
from bot.fronts.mail.model import TakeSeat  # noqa: F401
from bot.messages.controls import KINDS
from bot.settings import Settings
from tests.bot.club import Club
from tests.fixtures.folders import release_folder

FIXTURES = Path(__file__).parents[1] / "fixtures"


async def slash_commands():
    with TemporaryDirectory() as folder:
        async with Club(Path(folder, "everest.db")) as club:
            tree = club.bot.tree
            return dict(_slash([command.to_dict(tree) for command in tree.get_commands()]))


def _slash(commands, group=""):
    for command in commands:
        name, options = group + command["name"], command.get("options", [])
        if any("options" in option for option in options):
            yield from _slash(options, f"{name} ")
        else:
            yield name, {"parameters": {o["name"]: _option(n, o) for n, o in enumerate(options)}}


def _option(position, option):
    described = {"position": position, "type": option["type"]}
    if option.get("required"):
        described["required"] = True
    if choices := option.get("choices"):
        described["choices"] = [choice["value"] for choice in choices]
    return described


def terminal_commands():
    with patch.object(typer.Typer, "__call__", autospec=True) as run:
        main()
    return dict(_terminal(typer.main.get_command(run.call_args.args[0]), "everest"))


def _terminal(command, name):
    parameters = {}
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    for each in command.params:
        kind = each.type_descriptor.annotation
        described = {"values": each.nargs, "repeats": each.multiple}
        described |= {"required": True} if each.required else {"default": str(each.default)}
        if isinstance(kind, EnumType):
            described["choices"] = [choice.value for choice in kind]
        else:
            described["type"] = kind.__name__
        if each in arguments:
            parameters[f"argument {arguments.index(each) + 1}"] = described
        else:
            parameters |= dict.fromkeys([*each.opts, *each.secondary_opts], described)
    yield name, {"parameters": parameters}
    for word, subcommand in getattr(command, "commands", {}).items():
        yield from _terminal(subcommand, f"{name} {word}")


def settings():
    prefix = Settings.model_config["env_prefix"]
    return {
        name: {
            "default": _shown(field.get_default(call_default_factory=True)),
            "variables": [
                variable.upper()
                for variable in getattr(field.validation_alias, "choices", [prefix + name])
            ],
        }
        for name, field in Settings.model_fields.items()
    }


def _shown(value):
    return value.get_secret_value() if isinstance(value, SecretStr) else str(value)


def controls():
    """What a posted button's id may hold."""
    return {form: kind.scope.name for form, kind in sorted(KINDS.items())}


def replies():
    """The words that a line of a mail may start with."""
    words = {phrase.start.split()[0] for phrase in REPLIES} | VERBS
    spaced = (word for word in ("add", "remove") if is_a_command(f"{word} computer"))
    return sorted({*words, *spaced})


if __name__ == "__main__":
    with release_folder("-interface") as folder:
        for part, offered in {
            "slash": asyncio.run(slash_commands()),
            "terminal": terminal_commands(),
            "settings": settings(),
            "controls": controls(),
            "replies": replies(),
        }.items():
            text = json.dumps(offered, indent=1)
            (folder / f"{part}.json").write_text(f"{text}\n", encoding="utf-8")
