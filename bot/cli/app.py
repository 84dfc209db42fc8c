"""The subcommands, and the one place where their errors become messages."""

import io
import sys

import typer

from bot.cli import boards, demo, hosting, keeping, play, simulate, verify
from bot.cli.console import errors
from bot.settings import SettingsError
from bot.storage.errors import StorageError
from bot.table.messages import Refusal
from engine import BoardError

app = typer.Typer(
    help="Age of Steam: Everest, moderated in Discord or played at the terminal.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (
    *(hosting.run, hosting.check),
    *(demo.demo, play.play, simulate.simulate, verify.verify),
    *(keeping.backup, keeping.restore, keeping.copy, keeping.erase),
):
    app.command()(command)
app.add_typer(boards.app, name="board")


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # Not every terminal can show every name.
    try:
        app(prog_name="everest")
    except (SettingsError, BoardError, Refusal) as error:
        _fail(str(error))
    except StorageError as error:
        _fail(f"The database cannot be used: {error}.")
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}." if error.filename else str(error))


def _fail(message: str) -> None:
    errors.print(message)
    sys.exit(1)
