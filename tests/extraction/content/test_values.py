import json
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from topkcrawl.extraction.content.values.numbers import decimal_mark
from topkcrawl.extraction.content.values.parse import TEXT, read_value

seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)


@pytest.mark.parametrize(
    ("text", "kind", "value", "unit"),
    [
        ("1,417,492,000[4]", "number", 1_417_492_000, None),
        ("−3.5", "number", -3.5, None),
        ("37 million", "number", 37_000_000, None),
        ("5M", "number", 5_000_000, None),
        ("12k+", "number", 12_000, None),
        ("12,34,567", "number", 1_234_567, None),
        ("5m", "quantity", 5, "m"),
        ("51mm", "quantity", 51, "mm"),
        ("828 m (2,717 ft)", "quantity", 828, "m"),
        ("17.1 million km²", "quantity", 17_100_000, "km²"),
        ("3,200 sq mi", "quantity", 3200, "sq mi"),
        ("320 km/h", "quantity", 320, "km/h"),
        ("-89.2 °C", "quantity", -89.2, "°C"),
        ("6.0%", "quantity", 6, "%"),
        ("2h 15m", "quantity", 135, "min"),
        ("$5m", "money", 5_000_000, "$"),
        ("US$2.9 billion", "money", 2_900_000_000, "US$"),
        ("Starts at $9.99/month", "money", 9.99, "$"),
        ("₹12.5 lakh", "money", 1_250_000, "₹"),
        ("Rs. 1,20,000", "money", 120_000, "Rs"),
        ("SEK 450", "money", 450, "SEK"),
        ("$20 CAD", "money", 20, "CAD"),
        ("1.299,00 €", "money", 1299, "€"),
        ("-$4.2bn", "money", -4_200_000_000, "$"),
        ("4.5/5", "rating", 4.5, "/5"),
        ("9 out of 10", "rating", 9, "/10"),
        ("4 Stars", "rating", 4, "/5"),
        ("★★★½☆", "rating", 3.5, "/5"),
        ("⭐ 4.7/5 (1,203 reviews)", "rating", 4.7, "/5"),
        ("May 25th, 1979", "date", "1979-05-25", None),
        ("1 Jul 2025", "date", "2025-07-01", None),
        ("March 2019", "date", "2019-03", None),
        ("25/12/2020", "date", "2020-12-25", None),
    ],
)
def test_values(text, kind, value, unit):
    assert read_value(text, language="en") == (kind, value, unit)


@pytest.mark.parametrize(
    "text",
    "$10-$20|$10 to $20|5–7 days|2010-2014|1920 x 1080|1080p|4K|5G|1990s|3rd|24/7|16:9|9 am|"
    "01/02/2024|31 February 2020|Room 2019|12/5|1.2.3|6 ft 2 in|Up to 10 devices|".split("|"),
)
def test_what_is_not_one_value_stays_text(text):
    assert read_value(text, language="en") == TEXT


@pytest.mark.parametrize(
    ("text", "language", "value"),
    [
        ("1.234", "en", 1.234),
        ("1.234", "de", 1234),
        ("1,234", "fr", 1.234),
        ("0,125", "en", 0.125),
        ("1,7", "de", 1.7),
        ("2,5 Mio. €", "de", 2_500_000),
        ("499,- €", "de", 499),
        ("3 millions d'euros", "fr", 3_000_000),
        ("12 500 руб.", "ru", 12_500),
        ("3. März 2021", "de", "2021-03-03"),
        ("5 de mayo de 1999", "es", "1999-05-05"),
        ("9 мая 2015 г.", "ru", "2015-05-09"),
        ("01.02.2024", "de", "2024-02-01"),
    ],
)
def test_languages(text, language, value):
    assert read_value(text, language=language).value == value


@pytest.mark.parametrize(
    ("label", "text", "expected"),
    [
        ("Height (m)", "1776", ("quantity", 1776, "m")),
        ("Revenue (USD millions)", "648,125", ("money", 648_125_000_000, "USD")),
        ("Revenue ($m)", "12", ("money", 12_000_000, "$")),
        ("Population (millions)", "37.4", ("number", 37_400_000, None)),
        ("Cases per million", "12", ("number", 12, None)),
        ("Population", "5m", ("number", 5_000_000, None)),
        ("Sales", "5 MİLLİON", ("number", 5_000_000, None)),
        pytest.param(", " * 50_000 + "in $", "5", ("number", 5, None), id="endless label"),
        ("Founded", "1998", ("year", 1998, None)),
        ("Reviews", "1537", ("number", 1537, None)),
        ("Rating", "4.8", ("rating", 4.8, None)),
    ],
)
def test_a_label_gives_type_unit_and_scale(label, text, expected):
    assert read_value(text, label, "en") == expected


def test_a_column_shows_its_decimal_mark_better_than_the_language():
    assert decimal_mark(["1,234", "2,345,678"], "es") == "."
    assert decimal_mark(["1.234", "12,5"], "en") == ","


@seeded
@given(st.integers(0, 10**11), st.sampled_from([(",.", "en"), (".,", "de"), (" ,", "fr")]))
def test_money_is_read_back_in_each_convention(cents, convention):
    marks, language = convention
    text = f"{cents / 100:,.2f}".translate(str.maketrans(",.", marks))
    assert read_value(f"{text} €", language=language) == ("money", cents / 100, "€")


@seeded
@given(
    st.dates(date(1000, 1, 1), date(2999, 1, 1)), st.sampled_from(["%F", "%d %B %Y", "%b %d, %Y"])
)
def test_dates_are_read_back(day, form):
    assert read_value(day.strftime(form)) == ("date", day.isoformat(), None)


@seeded
@given(st.text("0123456789.,-−/ $€%mMk()★½²٣", max_size=14) | st.text(), st.text(max_size=20))
def test_any_text_gives_a_value_that_json_can_hold(text, label):
    value = read_value(text, label)
    assert json.loads(json.dumps(value, allow_nan=False)) == list(value)
    assert (value.type == "text") == (value.value is None)
