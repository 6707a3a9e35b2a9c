import pytest

from topkcrawl.portal.lists.table import Table

DOLLARS = {"unit": "$", "currency": "USD"}


def order(cells, sort):
    """Each cell's text is also its item's name."""
    items = [
        {"rank": rank, "name": text, "attributes": {"A": {"text": text} | cell}}
        for rank, (text, cell) in enumerate(cells, 1)
    ]
    return [item["name"] for item in Table({"items": items, "schema": []}, sort).items]


@pytest.mark.parametrize(
    "cells",
    [
        {
            "900 ft": {"value": 900, "unit": "ft", "base_value": 274.3, "base_unit": "m"},
            "0.3 km": {"value": 0.3, "unit": "km", "base_value": 300, "base_unit": "m"},
        },
        {
            "Free": {"value": 0},
            "$99/yr": {"value": 99, "period": "year"} | DOLLARS,
            "$10/mo": {"value": 10, "period": "month"} | DOLLARS,
        },
        {"8/10": {"value": 8, "unit": "/10"}, "4.5/5": {"value": 4.5, "unit": "/5"}},
        {"$10": {"value": 10} | DOLLARS, "$10-20": {"value": 10, "value_max": 20} | DOLLARS},
        {"9 May 2020": {"value": "2020-05-09"}, "1 April 2021": {"value": "2021-04-01"}},
        {"apple": {}, "Éclair": {}, "Route 9": {}, "Route 66": {}, "夜": {}},
        {"₹800 for two": {}, "About ₹950": {"value": 950, "unit": "₹"}, "₹12,000 for two": {}},
        {
            "₹800": {"value": 800, "unit": "₹", "currency": "INR"},
            "Rs 900": {"value": 900, "unit": "Rs"},
            "₹1,000": {"value": 1000, "unit": "₹", "currency": "INR"},
        },
        {"800 seats or so": {}, "12,000 seats or so": {}, "1,20,000 seats or so": {}},
    ],
    ids=["units", "periods", "ratings", "ranges", "dates", "text", "worded", "signs", "thousands"],
)
def test_comparable_values_give_the_order(cells):
    assert order(reversed(cells.items()), "2") == list(cells)
    assert order(cells.items(), "-2") == list(cells)[::-1]


def test_what_does_not_compare_comes_last_in_both_directions():
    cells = {
        "n/a": {},
        "Ask us": {},
        "¥700": {"value": 700, "unit": "¥", "currency": "JPY"},
        "$900": {"value": 900} | DOLLARS,
        "$5": {"value": 5} | DOLLARS,
    }
    assert order(cells.items(), "2") == ["$5", "$900", "¥700", "Ask us", "n/a"]
    assert order(cells.items(), "-2") == ["$900", "$5", "¥700", "Ask us", "n/a"]


@pytest.mark.parametrize("sort", ["", "x", "3", "--1", "²", "9" * 5000])
def test_an_unknown_column_leaves_the_lists_own_order(sort):
    assert order([("b", {}), ("a", {})], sort) == ["b", "a"]
