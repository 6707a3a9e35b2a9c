"""A page with several lists, and what a site may do to it."""

import pytest

from tests.helpers.records import record
from tests.store.records import recorded, save_record
from topkcrawl.extraction.provenance import Provenance
from topkcrawl.urls import list_id, list_ids

pytestmark = pytest.mark.usefixtures("store")
URL = "https://example.com/trees"
TALL, OLD, RARE = ["Ash", "Beech", "Cedar"], ["Yew", "Olive", "Oak"], ["Elm", "Box", "Lime"]


def page(day, sections, url=URL):
    ids = list_ids(url, list(sections))
    return [
        record(names, url=url, day=day, id=id_, section=section, main=id_ == ids[0])
        for id_, (section, names) in zip(ids, sections.items(), strict=True)
    ]


def crawl(day, sections, url=URL, extractor="3", moved_from=()):
    records = page(day, sections, url)
    provenance = Provenance(extractor, others=records[1:])
    return [save_record(each, moved_from, None, provenance).pk for each in records]


def shown(url=URL):
    from topkcrawl.store.lists import current_records

    return [(r["section"], r["main"], r["stale"]) for r in current_records(url)]


def ids():
    from topkcrawl.store.lists import current_records

    return [each["id"] for each in current_records(URL)]


def test_each_list_has_its_own_changes():
    from topkcrawl.store.history import change_as_json, changes

    first = crawl(1, {"Tallest": TALL, "Oldest": OLD})
    assert crawl(2, {"Tallest": TALL, "Oldest": [*OLD, "Fig"]}) == first
    [(_, [change])] = changes(URL, None)
    assert change_as_json(change).items() >= {"name": "Fig", "section": "Oldest"}.items()
    assert ids() == list_ids(URL, ["Tallest", "Oldest"])


def test_identical_lists_of_one_page_stay_apart():
    assert len(set(crawl(1, {"Spring": TALL, "Autumn": TALL}))) == 2


@pytest.mark.parametrize("is_imported", [False, True])
def test_lists_keep_their_history_when_another_becomes_the_main_one(is_imported):
    tall, old = crawl(1, {"Tallest": TALL, "Oldest": OLD})
    swapped = {"Oldest": OLD, "Tallest": TALL}
    if is_imported:
        assert [save_record(each).pk for each in page(2, swapped)] == [old, tall]
    else:
        assert crawl(2, swapped) == [old, tall]
    assert shown() == [("Oldest", True, False), ("Tallest", False, False)]
    assert (ids(), recorded()) == (list_ids(URL, list(swapped)), [])


def test_a_list_that_leaves_the_page_is_stale_until_it_is_back():
    tall, old = crawl(1, {"Tallest": TALL, "Oldest": OLD})
    assert crawl(2, {None: OLD}) == [old]
    assert shown() == [(None, True, False), ("Tallest", False, True)]
    assert crawl(3, {"Tallest": TALL, "Oldest": OLD}) == [tall, old]
    assert shown() == [("Tallest", True, False), ("Oldest", False, False)]
    assert recorded() == []


def test_a_new_main_list_takes_no_history_from_the_old_one():
    [tall] = crawl(1, {None: TALL})
    assert crawl(2, {"Rarest": RARE, "Tallest": TALL})[1] == tall
    assert (len(shown()), recorded()) == (2, [])


def test_a_reworded_heading_is_the_same_list():
    first = crawl(1, {"Tallest": TALL, "Oldest in March": OLD})
    assert crawl(2, {"Tallest": TALL, "Oldest in April": [*OLD, "Fig"]}) == first
    assert recorded() == [("added", "Fig", None, 4)]


def test_a_new_list_with_the_same_names_is_not_taken_for_its_neighbour():
    tall, men = crawl(1, {"Tallest": TALL, "Men": OLD})
    assert crawl(2, {"Tallest": TALL, "Women": OLD[::-1], "Men": OLD})[::2] == [tall, men]
    assert recorded() == []


def test_the_lists_of_a_moved_page_move_with_it():
    sections, new = {"Men": TALL, "Women": TALL[::-1]}, "https://example.com/new"
    assert crawl(1, sections) == crawl(2, sections, new, moved_from=[URL])
    assert (ids(), recorded()) == (list_ids(new, list(sections)), [])


def test_a_failing_page_makes_all_its_lists_stale():
    from django.utils import timezone

    from topkcrawl.store.staleness import CrawlOutcome, mark_failures

    crawl(1, {"Tallest": TALL, "Oldest": OLD})
    mark_failures(CrawlOutcome([URL], timezone.now(), addresses={list_id(URL): "HTTP 404"}))
    assert [is_stale for *_, is_stale in shown()] == [True, True]


def test_a_rule_leaves_the_page_only_the_list_that_it_names():
    _, old = crawl(1, {"Tallest": TALL, "Oldest": OLD})
    taught = record(OLD, url=URL, day=2, confidence=1.0)
    assert save_record(taught, (), None, Provenance("3 rule:1", others=())).pk == old
    assert (shown(), recorded()) == ([(None, True, False)], [])


def test_an_export_is_imported_with_its_ids():
    from topkcrawl.store.importing import checked_record, load_record

    records = list(map(checked_record, page(1, {"Tallest": TALL, "Oldest": OLD})))
    assert list(map(load_record, records * 2)) == ["new", "new", "unchanged", "unchanged"]
    assert ids() == [each.id for each in records]
