"""Which addresses are one list."""

import pytest

from tests.extraction.pages import KETTLES, TREES
from tests.helpers.records import record
from tests.store.records import recorded

US, UK = "https://example.com/us/kettles", "https://example.com/uk/kettles"


def priced(url, price, day=1):
    return record(KETTLES, url=url, prices=dict.fromkeys(KETTLES[:1], price), day=day)


def current():
    from topkcrawl.store.lists import current_records

    return {r["url"]: r["items"][0]["attributes"]["Price"]["text"] for r in current_records()}


@pytest.mark.parametrize("price", ["£49", "$59"])
def test_the_same_names_at_other_prices_are_another_list(save, price):
    for day in (1, 2):
        save(priced(US, "$49", day))
        save(priced(UK, price, day))
    assert (current(), recorded()) == ({US: "$49", UK: price}, [])


def test_no_link_or_redirect_joins_two_markets(save):
    assert save(priced(US, "$49")) != save(priced(UK, "£49"), [US], US)


def test_addresses_that_agreed_part_when_one_changes_its_currency(save):
    assert save(priced(US, "$49")) == save(priced(UK, "$49"))
    for day in (2, 3):
        save(priced(UK, "£39", day))
        save(priced(US, "$49", day))
    assert current() == {US: "$49", UK: "£39"}
    assert recorded() == [("changed", KETTLES[0], "$49", "£39")]


def test_addresses_that_agreed_part_when_each_goes_its_own_way(save):
    assert save(priced(US, "$49")) == save(priced(UK, "$49"))
    save(priced(UK, "$59", 2))
    save(priced(US, "$49", 3))
    save(priced(US, "$45", 4))
    assert current() == {US: "$45", UK: "$59"}
    assert [change[2:] for change in recorded()] == [("$49", "$59"), ("$49", "$45")]


def test_a_permanent_redirect_joins_only_the_same_list(save):
    first = save(record(TREES, title="The Best Trees of 2025"))
    other = record(KETTLES, url="https://example.com/", title="Top Kettles", concept="Kettles")
    assert save(other, [first.url]) != first
    renewed = record(["Yew", *TREES[1:]], url="https://example.com/26", title="Best Trees, 2026")
    assert save(renewed, [first.url]) == first


def test_a_list_that_a_redirect_once_replaced_comes_back(save):
    """Stores of earlier releases hold such lists."""
    from topkcrawl.store.lists import current_records
    from topkcrawl.store.models import Address, StoredList, Version

    trees = save(record(TREES))
    home = save(record(KETTLES, url="https://example.com/", title="Kettles", concept="Kettles"))
    for table in (Address, Version):
        table.objects.filter(list=trees).update(list=home)
    StoredList.objects.filter(pk=trees.pk).delete()
    save(record(TREES, day=2))
    assert [found["items"][0]["name"] for found in current_records()] == [KETTLES[0], TREES[0]]
    assert recorded() == []


def test_an_address_that_keeps_its_own_prices_parts(save):
    for day, price in enumerate(["$49", "$69", "$69", "$69"], 1):
        save(priced(UK, price, day) if day > 1 else priced(US, "$49"))
        save(priced(US, "$49", day) | {"fetched_at": f"2026-01-0{day}T10:00:00Z"})
        save(priced(UK, price, day) | {"fetched_at": f"2026-01-0{day}T11:00:00Z"})
    assert current() == {US: "$49", UK: "$69"}
    assert len(recorded()) == 1
