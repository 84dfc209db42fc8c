"""Where the database is."""

from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from bot.storage.errors import StorageError

_DRIVERS = {"sqlite": "sqlite+aiosqlite"}


def database_url(address: str) -> URL:
    """From a file path or a URL. Raises `ValueError` if it is neither."""
    if not address.strip():
        raise ValueError("give a file path or a database URL")
    if "://" not in address:
        return URL.create(_DRIVERS["sqlite"], database=str(Path(address).expanduser()))
    try:
        url = make_url(address)
        url = url.set(drivername=_DRIVERS[url.get_backend_name()])
    except (ArgumentError, KeyError, ValueError) as error:
        schemes = " or ".join(f"{scheme}://" for scheme in _DRIVERS)
        raise ValueError(f"give a file path, or a URL that starts with {schemes}") from error
    if not url.database or url.database == ":memory:":
        raise ValueError("the URL must name a database")
    return url


def sqlite_file(url: URL) -> Path | None:
    return Path(url.database or "") if url.get_backend_name() == "sqlite" else None


def require_folder(file: Path) -> None:
    if not file.parent.is_dir():
        raise StorageError(f"the folder {file.parent} does not exist")
