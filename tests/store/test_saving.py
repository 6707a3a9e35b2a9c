from datetime import UTC, datetime

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.helpers.records import record
from tests.store.records import kept, ranked, recorded
from topkcrawl.cli.changes import in_words
from topkcrawl.store.diff import differences

ABC = ["Ash", "Beech", "Cedar"]


def test_each_kind_of_change(save):
    save(record(ABC, prices={"Ash": "$1", "Beech": "$2"}))
    save(record(["Beech", "Ash", "Elm"], prices={"Ash": "$1", "Beech": "$3"}, day=2))
    assert recorded() == [
        ("moved", "Beech", 2, 1),
        ("changed", "Beech", "$2", "$3"),
        ("moved", "Ash", 1, 2),
        ("added", "Elm", None, 3),
        ("removed", "Cedar", 3, None),
    ]


def test_saving_again_or_late_changes_nothing(save):
    for names, day in ((ABC, 1), (ABC[::-1], 3), (ABC[::-1], 3), (ABC, 2)):
        save(record(names, day=day))
    assert kept() == [ABC, ABC[::-1]]


def test_a_list_that_changes_back_has_three_versions(save):
    for day, names in enumerate([ABC, ABC[::-1], ABC], 1):
        save(record(names, day=day))
    assert kept() == [ABC, ABC[::-1], ABC]


def test_typography_and_descriptions_make_no_version(save):
    from topkcrawl.store.lists import current_records

    save(record(["Ash's", "Beech - Copper"], prices={"Ash's": "$ 1"}))
    restyled = record(["ASH’S", "Beech–Copper"], prices={"ASH’S": "$1"}, day=2)
    restyled["items"][0]["description"] = "Now with words"
    save(restyled)
    assert (len(kept()), recorded()) == (1, [])
    assert next(current_records())["items"][0]["description"] == "Now with words"


def test_a_new_date_alone_makes_no_version(save):
    from topkcrawl.store.lists import current_records

    save(record(["Ash", "Beech"]) | {"modified": "2023-05-04"})
    save(record(["Ash", "Beech"], day=2) | {"modified": "2024-01-09"})
    assert (len(kept()), recorded()) == (1, [])
    assert next(current_records())["modified"] == "2024-01-09"


def test_one_list_under_several_addresses(save):
    copy = "https://m.example.com/list/print"
    first = save(record(ABC))
    assert save(record(ABC, url="https://example.com/list?utm_source=x")) == first
    assert save(record(ABC, url=copy)) == first
    save(record(ABC[::-1], day=2))
    save(record(ABC, url=copy, day=3))  # the copy lags behind
    save(record(ABC[::-1], url=copy, day=4))
    assert kept() == [ABC, ABC[::-1]]
    assert save(record(ABC[::-1], url="https://example.org/list")) != first


def test_redirects_and_canonical_links_join_a_changed_list(save):
    first = save(record(ABC))
    moved = save(record(ABC[::-1], url="https://example.org/new", day=2), [first.url])
    assert (moved, moved.url) == (first, "https://example.org/new")
    assert save(record(ABC, url="https://example.org/amp", day=3), canonical=moved.url) == first
    other = record(ABC, url="https://example.org/shrubs", title="Shrubs")
    assert save(other, canonical=moved.url) != first


def test_unread_later_pages_remove_nothing(save):
    save(record(ABC))
    assert save(record(ABC[:2], complete=False, day=2)).stale_since
    assert not save(record(ABC, day=3)).stale_since
    assert recorded() == []


def test_prune_keeps_the_current_version(save):
    from topkcrawl.store.history import prune

    for day in range(1, 5):
        save(record([*ABC, f"Tree {day}"], day=day))
    assert (prune(None, 3, dry_run=True), len(kept())) == (1, 4)
    assert prune(datetime(2026, 1, 3, tzinfo=UTC), 1) == 2
    assert prune(datetime(2030, 1, 1, tzinfo=UTC), 1) == 1
    assert kept() == [[*ABC, "Tree 4"]]


def test_the_human_view_folds_mere_shifts():
    old, new = ranked([*ABC, "Elm", "Fir"]), ranked(["Yew", *ABC, "Fir", "Elm"])
    assert list(in_words([change._asdict() for change in differences(old, new)], new)) == [
        "+ Yew entered at 1",
        "↓ Elm fell from 4 to 6",
        "… 3 other items shifted down",
    ]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(*[st.lists(st.sampled_from("abcdefg"), max_size=8)] * 2)
def test_changes_rebuild_the_new_list(old, new):
    ranks, found = dict(enumerate(old, 1)), list(differences(ranked(old), ranked(new)))
    for change in found:
        ranks.pop(change.old, None)
    ranks |= {change.new: change.name for change in found if change.new}
    assert ranks == dict(enumerate(new, 1))


def test_fields_that_a_stage_or_a_later_release_added_are_kept(save):
    from topkcrawl.store.lists import current_records

    given = record(ABC, prices={ABC[0]: "$5"}) | {"extra": {"tags": ["a"]}, "to_dict": None}
    given["schema"][0]["hidden"] = True
    given["items"][0]["sku"] = 7
    given["items"][0]["attributes"]["Price"]["net"] = 4.2
    save(given)
    (stored,) = current_records()
    for item in stored["items"]:
        del item["entity"]
    assert stored == given | {"stale": False, "stale_since": None}
