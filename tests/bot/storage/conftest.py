import pytest


@pytest.fixture
def address(tmp_path):
    return str(tmp_path / "everest.db")
