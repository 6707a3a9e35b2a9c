"""Derived data that a migration marks as due."""

import pytest

from tests.helpers.records import record


def derived():
    from topkcrawl.search.matching import search
    from topkcrawl.store.models import Label

    found = [hit.record["items"] for hit in search("best trees")]
    return found, sorted(Label.objects.values_list("list", "key"))


@pytest.fixture
def before(save):
    """What two lists had derived from them, before all of it was deleted and marked as due."""
    from topkcrawl.store.index.tables import run_sql
    from topkcrawl.store.models import KnownName, Label, Rebuild
    from topkcrawl.store.rebuild import PARTS

    lists = [save(record(["Ash", "Elm"], url=f"https://{site}.test/")) for site in "ab"]
    before = derived()
    KnownName.objects.all().delete()
    Label.objects.all().delete()
    for table in ("titles", "items", "pending"):
        run_sql(f"DELETE FROM store_search_{table}")
    Rebuild.objects.bulk_create(Rebuild(list=one, part=part) for one in lists for part in PARTS)
    assert derived() == ([], []) != before
    return before


def test_opening_the_store_rebuilds_it_once(before, store):
    from topkcrawl.search.vectors import count_pending
    from topkcrawl.store.database import open_store

    for _ in range(2):
        open_store(store)
        assert (count_pending(), derived()) == (2, before)


def test_a_rebuild_that_is_stopped_goes_on_at_the_next_opening(before, store, monkeypatch):
    from topkcrawl.store import labels, rebuild
    from topkcrawl.store.database import open_store
    from topkcrawl.store.models import Label

    def stop_at_the_second(lists, label_lists=labels.label_lists):
        if Label.objects.exists():
            raise KeyboardInterrupt
        label_lists(lists)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(rebuild, "LISTS_AT_ONCE", 1)
        patch.setattr(labels, "label_lists", stop_at_the_second)
        open_store(store)
    assert Label.objects.count() == 1
    open_store(store)
    assert derived() == before
