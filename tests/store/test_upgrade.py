"""The first crawl after the way of reading pages has changed."""

import pytest

from tests.store.records import kept, record, recorded

A, B, C, D, E, F = NAMES = ["Ash", "Beech", "Cedar", "Dąb", "Elm", "Fir"]


@pytest.fixture
def earlier(save):
    from topkcrawl.store.models import Address, Version

    def save_as_read_earlier(*records):
        for one in records:
            save(one, canonical=records[0]["url"])
        for model in (Address, Version):
            model.objects.update(reading=1)

    return save_as_read_earlier


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (["44", "NSYNC", "Cedar[1]", "東とう京きょう"], ["+44", "*NSYNC", C, "東京"]),
        ([f"{name} Buy now" for name in NAMES], NAMES),
        ([A, "Advert", B, C], [A, B, C]),
        ([A, C, D], [A, B, C, D]),
        ([A, B, C, "FAQ", "Verdict", "Comments"], [A, B, C]),
    ],
)
def test_better_names_and_members_replace_the_old_silently(save, earlier, old, new):
    earlier(record(old))
    assert not save(record(new, day=2)).stale_since
    assert (kept(), recorded()) == ([new], [])


def test_another_list_of_the_page_is_taken_at_once_and_the_old_is_kept(save, earlier):
    earlier(record(["Home", "Shop", "Help"]))
    assert not save(record(NAMES, day=2)).stale_since
    assert (len(kept()), recorded()) == (2, [])


def test_better_cells_are_no_change_and_the_next_crawl_is_as_usual(save, earlier):
    prices = {A: "$49.99", B: "$39", C: "$912,400", D: "$7"}
    earlier(record(NAMES, prices={A: "$4999", B: "$59 $39", C: "$912,4001", E: "$7"}))
    save(record(NAMES, prices=prices, day=2))
    assert (len(kept()), recorded()) == (1, [])
    save(record(NAMES, prices=prices | {B: "$35"}, day=3))
    assert recorded() == [("changed", B, "$39", "$35")]


def test_a_struck_or_a_neighbours_price_is_no_change_but_is_kept(save, earlier):
    earlier(record(NAMES, prices={A: "$59", C: "$20", D: "$20"}))
    save(record(NAMES, prices={A: "$49", C: "$35", D: "$20"}, day=2))
    assert (len(kept()), recorded()) == (2, [])


def test_what_no_reading_explains_is_reported(save, earlier):
    earlier(record(["Ash[1]", B, C, D], prices={C: "$20"}))
    save(record([B, A, C, E], prices={C: "$25"}, day=2))
    assert recorded() == [
        ("moved", B, 2, 1),
        ("moved", A, 1, 2),
        ("changed", C, "$20", "$25"),
        ("added", E, None, 4),
        ("removed", D, 4, None),
    ]


@pytest.mark.parametrize(
    "failure",
    [
        record([A, B], k=6, complete=False, day=2),
        record(["Reload", "Wait"], title="Two ways to get in", concept="ways", day=2),
    ],
)
def test_a_failure_still_leaves_the_list_stale(save, earlier, failure):
    earlier(record(NAMES, k=6))
    assert save(failure).stale_since and kept() == [NAMES]


def test_a_copy_that_lags_still_undoes_nothing(save, earlier):
    copy = "https://example.com/copy"
    earlier(record([A, B, "Cedar*"]), record([A, B, "Cedar*"], url=copy))
    earlier(record([B, A, "Cedar*"], day=2))
    before = recorded()
    for day in (3, 4):
        lists = {save(record([A, B, C], url=copy, day=day)), save(record([B, A, C], day=day))}
        assert len(lists) == 1
    assert recorded() == before
