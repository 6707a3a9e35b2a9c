import pytest

from tests.alerts.receivers import hook, mailbox, new_hook  # noqa: F401
from tests.helpers.records import record
from tests.store.records import save_record


@pytest.fixture
def save(store):
    return lambda names, day, **fields: save_record(record(names.split(","), day=day, **fields))


@pytest.fixture
def alert(store, capsys, monkeypatch):
    """Runs `topkcrawl alert` in this process."""
    from tests.helpers.commands import CommandResult
    from topkcrawl.cli import main

    monkeypatch.setenv("TOPK_DATABASE_URL", store)
    monkeypatch.setattr("signal.signal", lambda *_: None)

    def alert(*arguments):
        try:
            status = main(["alert", *arguments])
        except SystemExit as refusal:
            status = refusal.code
        return CommandResult(status, *capsys.readouterr())

    return alert
