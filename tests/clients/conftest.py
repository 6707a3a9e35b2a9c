import pytest

from topkcrawl.config import Config


@pytest.fixture
def add(store):
    from topkcrawl.clients.registry import add_client, one_area

    def add(name, *urls, kind="news", trusted=True):
        return add_client(name, kind, one_area("Pune"), urls, trusted=trusted)

    return add


@pytest.fixture
def poll(store, environment, monkeypatch):
    """One round by real bots. Keywords are settings; it returns the outcomes as they came."""
    from topkcrawl.clients.models import Client
    from topkcrawl.clients.supervisor import poll_now

    def poll(**settings):
        for name, value in (environment | {"TOPK_RENDER": "never"} | settings).items():
            monkeypatch.setenv(name, str(value))
        outcomes = []
        poll_now(list(Client.objects.all()), Config(database_url=store), outcomes.append)
        return {outcome.client: outcome for outcome in outcomes}

    return poll


@pytest.fixture
def shown(store):
    from topkcrawl.clients.models import Entry
    from topkcrawl.clients.overview import describe_entries

    def shown(client):
        return list(describe_entries(Entry.objects.filter(client=client, retired_at=None)))

    return shown
