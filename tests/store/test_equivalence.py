"""A value or a text that is only written in another way has not changed."""

import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.extraction.pages import TREES, page
from tests.helpers.records import record
from tests.store.records import kept, recorded
from topkcrawl import extract
from topkcrawl.store.equivalence import Written, says_the_same

SAME = [
    ("$39", "$39.00"),
    ("$1,049", "$1049.00"),
    ("$39", "39 USD"),
    ("$39.50", "US$ 39.5"),
    ("1.299,00 €", "€1,299"),
    ("39,- €", "39 EUR"),
    ("149€99", "149,99 €"),
    ("1\u202f299 €", "1'299 €"),
    ("$5m", "$5,000,000"),
    ("1.2M", "1.2 million"),
    ("₹12,50,000", "₹12.5 lakh"),
    ("3万9800円", "３９，８００円"),
    ("$10/mo", "$10.00 per month"),
    ("$10 a month", "$10 monthly"),
    ("$10-20", "$10.00 – $20.00"),
    ("From $39 (was $1,000)", "From $39.00 (was $1000)"),
    ("6%", "6.0 %"),
    ("-3 °C", "−3.0°C"),
    ("1.2 km", "1,200 metres"),
    ('6"', "6″"),
    ("2h 15m", "135 min"),
    ("4.50/5", "4.5 out of 5"),
    ("★★★★☆", "4/5"),
    ("May 25th, 1979", "1979-05-25"),
    ("39", "٣٩"),
    ("Café", unicodedata.normalize("NFD", "Café")),
    ("Café – bar", "Café – bar".encode().decode("cp1252")),
    ("Tea & cake", "Tea &amp;amp; cake"),
    ("It’s on", "It&#39;s&nbsp;on"),
    ("Waterproof ✔", "Water\u00adproof\u200b\u00a0✔\ufe0f"),
]
DIFFERENT = [
    ("$39", "$39.01"),
    ("$39.00", "$3900"),
    ("$1.500", "$1,500"),
    ("$39", "€39"),
    ("$39", "CA$39"),
    ("$39", "39"),
    ("$10/month", "$10/year"),
    ("$10/month", "$10"),
    ("$10 per user", "$10 per team"),
    ("$39", "From $39"),
    ("$39", "$39 (sold out)"),
    ("$10-20", "$10-25"),
    ("100", "100+"),
    ("5", "-5"),
    ("5 km", "5 mi"),
    ("5m", "5 million"),
    ("6'", '6"'),
    ("4/5", "4/10"),
    ("Python 3.1", "Python 3.10"),
    ("007", "7"),
    ("1" * 40, "1" * 39 + "2"),
    ("2026-01-01T10:00", "2026-01-01T11:00"),
    ("resume", "résumé"),
]


@pytest.mark.parametrize("texts", SAME + DIFFERENT, ids=ascii)
def test_only_a_new_value_is_reported(save, texts):
    for day, text in enumerate([*texts, texts[0]], 1):
        save(record(TREES, prices={"Rowan": text}, day=day))
    assert (len(kept()), len(recorded())) == ((1, 0) if texts in SAME else (3, 2))


def test_a_page_that_reformats_its_prices_has_not_changed(save):
    def read(*prices):
        cards = (
            f"<h2>{n}. {name}</h2><p>Price: {price}</p>"
            for n, (name, price) in enumerate(zip(TREES, prices, strict=True), 1)
        )
        return extract(page("The 6 Best Trees", "".join(cards)), "https://example.com/").to_dict()

    save(read("$1,049", "$39", "$54", "$65", "$22", "$58"))
    save(read("$1049.00", "$39.00", "$54.00", "$65.00", "$22.00", "$57.00"))
    assert recorded() == [("changed", TREES[5], "$58", "$57.00")]


def test_a_column_shows_its_decimal_mark(save):
    save(record(TREES, prices={"Rowan": "1.299 €", TREES[0]: "9,50 €"}))
    save(record(TREES, prices={"Rowan": "1299 €", TREES[0]: "9,50 €"}, day=2))
    assert recorded() == []


def test_names_that_are_encoded_anew_are_the_same_items(save):
    from topkcrawl.store.lists import current_records

    save(record(["Café Ñ", "Ben & Jo", "Redwood", "10,000 Oaks"]))
    (before,) = current_records()
    save(record(["Cafe\u0301 N\u0303", "Ben &amp; Jo", "Red\u00adwood", "10000 Oaks"], day=2))
    (after,) = current_records()
    assert (len(kept()), recorded()) == (1, [])
    assert [item["entity"] for item in after["items"]] == [i["entity"] for i in before["items"]]


def test_a_copy_with_another_number_format_stays_one_list(save):
    for day in (1, 2, 3):
        for host, price in (("www", "$39"), ("amp", "$39.00")):
            save(record(TREES, url=f"https://{host}.a.test/", prices={"Rowan": price}, day=day))
    assert (len(kept()), recorded()) == (1, [])


@settings(max_examples=200, derandomize=True, deadline=None)
@given(*[st.lists(st.sampled_from([*"019.,-$€ m/★{}'万", "&#0;", "km"])).map("".join)] * 2)
def test_any_two_texts_can_be_compared(one, other):
    assert says_the_same(Written(one), Written(f"\u200b{one} "))
    assert says_the_same(Written(one), Written(other)) == says_the_same(
        Written(other), Written(one)
    )
