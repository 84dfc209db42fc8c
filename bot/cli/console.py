"""Results go to standard output; progress and problems go to standard error.

Progress bars and styles are imported only when they are used, as a running bot needs neither.
"""

import sys
from typing import TYPE_CHECKING, NoReturn

from rich.console import Console

from bot.exports import RecordError
from bot.messages.refusals import Refusal
from bot.settings import SettingsError
from bot.storage.errors import StorageError
from engine.boards.problems import BoardError

if TYPE_CHECKING:
    from rich.progress import Progress

output = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
errors = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)


def progress_bar() -> "Progress":
    from rich import progress

    return progress.Progress(
        progress.TextColumn("{task.description}"),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        console=errors,
        transient=True,
    )


def report(error: Exception) -> NoReturn:
    """Print a failure as one message, and exit. One that nobody expected keeps its traceback."""
    match error:
        case StorageError():
            errors.print(f"The database cannot be used: {error}.")
        case OSError() if error.filename:
            errors.print(f"{error.filename}: {error.strerror}.")
        case Refusal():
            from bot.fronts.terminal import styled

            errors.print(styled(error.words))
        case SettingsError() | BoardError() | RecordError() | OSError():
            errors.print(str(error))
        case _:
            raise error
    sys.exit(1)
