import os
import sys
from importlib.metadata import entry_points

import pytest

from tests.helpers.commands import CommandResult


@pytest.fixture
def command(capfd, monkeypatch, tmp_path):
    """Runs `topkcrawl` in this process, for commands that neither crawl nor open a store."""
    (program,) = entry_points(group="console_scripts", name="topkcrawl")
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith("TOPK_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("TOPK_DATA_DIR", str(tmp_path / "data"))

    def command(*arguments):
        monkeypatch.setattr(sys, "argv", ["topkcrawl", *map(str, arguments)])
        try:
            status = program.load()()
        except SystemExit as ending:
            status = ending.code
        return CommandResult(status, *capfd.readouterr())

    return command
