from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.helpers.commands import CommandResult
from topkcrawl.cli import main
from topkcrawl.config import Config


@pytest.fixture
def extract(tmp_path, monkeypatch, capsys):
    """The command in an empty folder, with threads for its workers, which start sooner."""
    monkeypatch.chdir(tmp_path)
    for name in Config.names():
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TOPK_WORKERS", "2")
    monkeypatch.setattr("topkcrawl.cli.extract.Pool", lambda size, **_: ThreadPoolExecutor(size))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return lambda *arguments: CommandResult(
        main(["extract", *map(str, arguments)]), *capsys.readouterr()
    )
