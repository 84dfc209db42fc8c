"""Making sure that a file and its name would survive a power cut."""

import os
import sys
from contextlib import suppress
from pathlib import Path


def flush_file(file: Path) -> None:
    with file.open("rb+") as written:
        _flush(written.fileno())


def flush_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows and some network drives cannot.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            _flush(descriptor)
        finally:
            os.close(descriptor)


def _flush(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":  # Its fsync leaves the data in the drive's own cache.
        import fcntl

        with suppress(OSError):  # Not every file system can.
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
