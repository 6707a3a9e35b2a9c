import pytest

from tests.local.clients.saved import HOME, Mall
from topkcrawl.cli import main
from topkcrawl.config import Config

ADD = {"--name": "Town Courier", "--kind": "News", "--area": "pune", "--url": "example.com"}


@pytest.fixture
def add(store):
    from topkcrawl.local.clients.registry import add_client, one_area

    def add(name, *urls, kind="news", trusted=True):
        return add_client(name, kind, one_area("Pune"), urls, trusted=trusted)

    return add


@pytest.fixture
def poll(store, environment, monkeypatch):
    """One round by real bots. Keywords are settings; it returns the outcomes as they came."""
    from topkcrawl.local.bots.supervisor import poll_now
    from topkcrawl.local.clients.models import Client

    def poll(**settings):
        for name, value in (environment | {"TOPK_RENDER": "never"} | settings).items():
            monkeypatch.setenv(name, str(value))
        outcomes = []
        poll_now(list(Client.objects.all()), Config(database_url=store), outcomes.append)
        return {outcome.client: outcome for outcome in outcomes}

    return poll


@pytest.fixture
def shown(store):
    from topkcrawl.local.clients.models import Entry
    from topkcrawl.local.clients.overview import describe_entries

    def shown(client):
        return list(describe_entries(Entry.objects.filter(client=client, retired_at=None)))

    return shown


@pytest.fixture
def client(store, monkeypatch, capfd):
    monkeypatch.setenv("TOPK_DATABASE_URL", store)
    monkeypatch.setenv("TOPK_RENDER", "never")
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    def client(*arguments, status=0, **options):
        options = ADD | {f"--{k}": v for k, v in options.items()} if "add" in arguments else {}
        assert (
            main(["client", *arguments, *(part for o in options.items() for part in o)]) == status
        )
        output = capfd.readouterr()
        return output.err if status else output.out + output.err

    return client


@pytest.fixture
def mall(add):
    return Mall(add("Mall", HOME, kind="mall"))
