import gc
from pathlib import Path

import pytest

PROCESS_TESTS = Path(__file__).parent / "process"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.is_relative_to(PROCESS_TESTS):
            item.add_marker(pytest.mark.long)


def pytest_collection_finish():
    """Otherwise much of the run goes on looking for garbage among the imported modules."""
    gc.freeze()
    gc.set_threshold(20_000)
