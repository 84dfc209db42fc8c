"""What can go wrong with the database."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import exc


class StorageError(Exception):
    """The database could not be read or written. The message is a short reason."""


class Conflict(StorageError):
    """Somebody else got there first."""


@contextmanager
def explained() -> Iterator[None]:
    """Turn whatever a driver raises into one of the above."""
    try:
        yield
    except exc.IntegrityError as error:
        raise Conflict(reason(error.orig)) from error
    except exc.DBAPIError as error:
        raise StorageError(reason(error.orig)) from error
    except exc.TimeoutError as error:
        raise StorageError("every connection to it is busy") from error
    except OSError as error:
        raise StorageError(reason(error)) from error


def reason(error: BaseException | None) -> str:
    """Only the first line, as PostgreSQL goes on to quote the row."""
    if isinstance(error, TimeoutError):
        return "it did not answer in time"
    return str(error).partition("\n")[0].rstrip(".") or type(error).__name__
