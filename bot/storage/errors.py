"""What can go wrong with the database."""


class StorageError(Exception):
    """The database could not be read or written. The message is a short reason."""


class Conflict(StorageError):
    """Somebody else got there first."""
