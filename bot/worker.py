"""Setting up a worker process. It is kept apart so that a worker need import nothing heavy."""

import multiprocessing
import os
import signal
import threading
from importlib import import_module


def serve_only_the_parent(niceness: int) -> None:
    """Leave signals and the processor to the parent, and end with it even if it is killed."""
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    if hasattr(os, "nice"):  # Windows has no niceness.
        os.nice(niceness)


def load(module: str) -> None:
    import_module(module)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
