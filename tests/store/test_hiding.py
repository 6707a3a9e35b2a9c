"""Lists that are hidden, withdrawn with their client, or deleted."""

import pytest

from tests.extraction.pages import TREES
from tests.store.pages import URL, source, visit
from tests.store.records import kept, recorded
from tests.store.scenarios import SWAP, SWAPPED, trees
from topkcrawl.cli import main

pytestmark = pytest.mark.usefixtures("store")


def sightings():
    """Whether a list of trees turns up, in each way of looking for it."""
    from topkcrawl.search.matching import search
    from topkcrawl.store.entities.standing import standing
    from topkcrawl.store.lists import current_records
    from topkcrawl.store.models import Label

    found = [list(current_records()), search("trees"), search("Rowan"), standing("Rowan")]
    return set(map(bool, [*found, Label.objects.exists()]))


def every_list():
    from topkcrawl.store.models import StoredList

    return StoredList.with_unseen.all()


def client_with_list(name="Mall"):
    from topkcrawl.local.clients.local_lists import save_list
    from topkcrawl.local.clients.registry import add_client, one_area

    client = add_client(name, "mall", one_area("Pune"), [URL], trusted=True)
    save_list(client, visit(source(trees(TREES))).record.to_dict())
    return client


def test_a_hidden_list_stays_hidden_through_crawls_and_returns_with_its_history():
    from topkcrawl.store import hiding
    from topkcrawl.store.entities.standing import standing
    from topkcrawl.store.models import Hidden

    visit(source(trees(TREES)))
    entity = standing(SWAPPED[0])["entity"]
    hiding.hide(every_list(), Hidden.BY_OPERATOR)
    assert sightings() == {False}
    visit(source(trees(SWAPPED), 2))
    assert (sightings(), recorded()) == ({False}, [])
    hiding.show(every_list(), Hidden.BY_OPERATOR)
    assert (sightings(), recorded()) == ({True}, SWAP)
    assert standing(SWAPPED[0])["entity"] == entity


def test_a_hidden_site_covers_later_lists_and_each_reason_must_be_lifted():
    from topkcrawl.store import hiding
    from topkcrawl.store.models import Hidden

    hiding.hide_site("example.com")
    visit(source(trees(TREES), 1, "https://www.example.com/new"))
    assert sightings() == {False}
    hiding.hide(every_list(), Hidden.BY_OPERATOR)
    hiding.show_site("example.com")
    assert sightings() == {False}
    hiding.show(every_list(), Hidden.BY_OPERATOR)
    assert sightings() == {True}


def test_a_list_is_shown_while_any_of_its_clients_is_active():
    from topkcrawl.local.clients import decisions
    from topkcrawl.local.clients.registry import remove_client

    one, other = client_with_list(), client_with_list("Arcade")
    decisions.pause(one, "")
    assert sightings() == {True}
    remove_client(other)
    visit(source(trees(TREES), 2))
    assert sightings() == {False}
    decisions.resume(one)
    assert sightings() == {True}


def test_a_removed_client_takes_even_unlinked_lists_along_until_they_are_crawled_again():
    from topkcrawl.local.clients.local_lists import MissingLists, save_list, unlink_missing
    from topkcrawl.local.clients.models import Client, LocalList
    from topkcrawl.local.clients.registry import remove_client

    client = client_with_list()
    unlink_missing(client, [], MissingLists())
    assert not LocalList.objects.exists() and sightings() == {True}
    remove_client(Client.objects.get())
    save_list(client, every_list().get().record.to_dict())  # by a poll that was under way
    assert sightings() == {False}
    visit(source(trees(SWAPPED), 2))
    assert (sightings(), recorded()) == ({True}, SWAP)


def test_remove_deletes_a_list_with_its_history_and_pages(store, monkeypatch, capsys):
    from topkcrawl.store import hiding
    from topkcrawl.store.models import KeptPages

    monkeypatch.setenv("TOPK_DATABASE_URL", store)
    client_with_list()
    visit(source(trees(SWAPPED), 2))
    assert main(["remove", URL, "--dry-run"]) == 0 and sightings() == {True}
    hiding.hide_site("example.com")
    assert main(["remove", URL.removeprefix("https://")]) == 0
    assert "Removed 1 list:\n  The " in capsys.readouterr().out
    assert (kept(), every_list().count(), KeptPages.objects.count()) == ([], 0, 0)
    assert main(["remove", URL]) == 2
    assert "no list at" in capsys.readouterr().err
