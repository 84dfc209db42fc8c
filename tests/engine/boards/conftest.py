from importlib.resources import files

import pytest

from engine.boards.problems import BoardError
from engine.boards.reading import read_board


@pytest.fixture(scope="session")
def standard():
    return (files("engine.boards") / "everest.toml").read_text(encoding="utf-8")


@pytest.fixture
def edited(standard):
    """The standard board's file, with each old text replaced by its new one."""

    def edit(changes):
        text = standard
        for old, new in changes.items():
            assert old in text
            text = text.replace(old, new)
        return text.encode()

    return edit


@pytest.fixture
def problems():
    def read(data):
        with pytest.raises(BoardError) as refused:
            read_board(data, "everest")
        return refused.value.problems

    return read
