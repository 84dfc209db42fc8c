import io
from typing import NamedTuple

import pytest

from bot.cli import main


class Run(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def everest(monkeypatch, capsys):
    def run(*arguments, typed=""):
        monkeypatch.setattr("sys.argv", ["everest", *map(str, arguments)])
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        with pytest.raises(SystemExit) as stopped:
            main()
        return Run(stopped.value.code, *capsys.readouterr())

    return run
