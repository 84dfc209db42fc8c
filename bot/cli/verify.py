"""Checking an exported game."""

from pathlib import Path

import typer

from bot.cli.console import errors, output
from bot.record import verifying
from bot.record.reading import RecordError, read_record_at


def verify(file: Path) -> None:
    try:
        verdict = verifying.verify(read_record_at(file))
    except RecordError as error:
        errors.print(str(error))
        raise typer.Exit(1) from error
    for finding in verdict.checked:
        output.print(f"Checked {finding}")
    for gap in verdict.unchecked:
        output.print(f"Could not check {gap}")
