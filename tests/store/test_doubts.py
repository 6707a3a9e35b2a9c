"""Lists that shrink, or are replaced, for good."""

from datetime import UTC, datetime

import pytest

from tests.extraction.pages import KETTLES, STORIES, TREES
from tests.helpers.records import record
from tests.store.pages import source, visit
from tests.store.records import kept, recorded
from tests.store.scenarios import trees

TEN = [*TREES, "Yew", "Holly", "Alder", "Hazel"]
OTHER_TREES = ["Scots Pine", "Hornbeam", "Whitebeam", "Aspen", "Juniper", "Goat Willow"]


def ten_best(names, day, extra=""):
    return visit(source(trees(names, "The 10 Best Trees", extra), day))


def dated(since=None):
    from topkcrawl.store.history import changes

    return [(c.at.day, c.kind, c.name) for _, batch in changes(None, since) for c in batch]


def test_seven_of_ten_is_accepted_once_it_has_lasted_and_dated_from_its_start(store):
    ten_best(TEN, 1)
    assert ten_best(TEN[:7], 2).stale_reason == "the page shows 7 of 10 items"
    later = [*TEN[:6], "Larch"]
    assert ten_best(later, 5).stale_since and dated() == []
    stored = ten_best(later, 9)
    assert not stored.stale_since and stored.record.complete
    exits = [(2, "removed", name) for name in TEN[7:]]
    assert dated() == [*exits, (5, "added", "Larch"), (5, "removed", "Yew")]
    assert dated(since=datetime(2026, 1, 9, tzinfo=UTC)) == dated()

    assert not ten_best(later, 10).stale_since
    ten_best([*later, *TEN[7:]], 11)
    assert dated()[5:] == [(11, "added", name) for name in TEN[7:]]


def test_a_list_that_comes_back_within_the_week_has_not_changed(store):
    for day, size in ((1, 10), (2, 7), (8, 10), (9, 7), (15, 7)):
        stored = ten_best(TEN[:size], day)
    assert (stored.stale_since.day, kept()) == (9, [TEN])


@pytest.mark.parametrize(
    ("names", "extra"), [(TEN[:6], "<p>Subscribe to continue reading.</p>"), (OTHER_TREES, "")]
)
def test_a_paywalled_start_or_another_short_list_is_never_accepted(store, names, extra):
    ten_best(TEN, 1)
    for day in (2, 20):
        assert ten_best(names, day, extra).stale_reason == "only 6 of 10 items could be read"
    assert kept() == [TEN]


def test_a_part_of_an_unknown_list_is_not_stored(store):
    assert ten_best(TEN[:7], 1) is None and kept() == []


def test_another_doubtful_page_begins_the_wait_anew(save):
    save(record(TEN))
    save(record(STORIES, order="none", day=2))
    assert save(record(TEN[:4], day=9)).stale_since
    assert not save(record(TEN[:4], day=16)).stale_since
    assert kept() == [TEN, TEN[:4]]


@pytest.mark.parametrize("title", ["The 5 Best Kettles", "The Best Kettles"])
def test_a_retitled_list_with_new_items_is_stored_at_once(store, title):
    visit(source(trees(TREES)))
    assert not visit(source(trees(KETTLES, title), 2)).stale_since
    assert len(recorded()) == len(TREES) + len(KETTLES)


def test_changes_keep_the_title_of_their_own_version(save):
    from topkcrawl.store.entities.standing import standing
    from topkcrawl.store.history import change_as_json, changes

    for day, names in enumerate([TREES, TREES[1:], TREES[2:]], 1):
        save(record(names, title=f"The Best Trees of Day {day}", day=day))
    titles = [change_as_json(batch[0])["title"][-1] for _, batch in changes(None, None)]
    assert titles == ["2", "3"]
    found = standing(TREES[0])
    assert [row["title"][-1] for row in [*found["history"], *found["dropped"]]] == ["1", "2", "2"]


def test_a_dead_start_page_marks_only_the_lists_that_its_crawl_found(save):
    from topkcrawl.store.models import StoredList
    from topkcrawl.store.staleness import CrawlOutcome, mark_failures

    now = datetime.now(UTC)
    for section, names in (("trees", TREES), ("kettles", KETTLES)):
        stored = save(record(names, url=f"https://example.com/{section}/best"))
        mark_failures(CrawlOutcome([f"https://example.com/{section}"], now, [stored.pk]))
    for start in ("https://example.com/typo", "https://example.com/trees"):
        mark_failures(CrawlOutcome([start], now, hosts={"example.com": "HTTP 503"}))
    assert StoredList.objects.exclude(stale_since=None).get().url.endswith("/trees/best")


def test_importing_a_crawls_own_file_does_not_get_its_wall_believed(save):
    visit(source(trees(TREES)))
    assert save(record(STORIES, title="The 6 Best Trees", day=2)).stale_since
