"""Whether files can be written. It is tried, as permissions do not tell of a full disk."""

from pathlib import Path
from tempfile import TemporaryFile

from bot.storage.address import require_folder
from bot.storage.claim import lock_file
from bot.storage.errors import StorageError
from bot.storage.sqlite import companions


def require_writable(database: Path) -> None:
    require_folder(database)
    require_room_in(database.resolve().parent)
    for file in (database, *companions(database), lock_file(database)):
        try:
            file.open("r+b").close()
        except FileNotFoundError:
            continue
        except OSError as error:
            raise StorageError(f"{file} cannot be written ({error.strerror})") from error


def require_room_in(folder: Path) -> None:
    try:
        with TemporaryFile(dir=folder, buffering=0) as trial:
            trial.write(b"\0")
    except OSError as error:
        raise StorageError(f"the folder {folder} cannot be written ({error.strerror})") from error
