"""Base units, ranges, currencies and periods."""

import gzip
import runpy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import ROOT
from topkcrawl.extraction.content.attributes.pairs import Origin, Pair
from topkcrawl.extraction.content.attributes.schema import infer_schema
from topkcrawl.extraction.content.values.currencies import Currencies
from topkcrawl.extraction.content.values.ranges import read_range
from topkcrawl.extraction.page.parse import parse_page
from topkcrawl.items import Source

OFFER = """<script type="application/ld+json">{"@type": "ItemList", "itemListElement":
[{"name": "Kettle", "offers": {"price": %d, "priceCurrency": "CAD"}}]}</script>"""


def cells(*texts, label="Size", language="en", html="", url="https://example.com/", currency=None):
    schema, rows = infer_schema([[Pair(label, text, Origin.ROW)] for text in texts], language)
    page = parse_page(Source(url, f"<p>Text</p>{html}"))
    Currencies(page, language, currency).add_to(schema, rows)
    return [row[schema[0].name] for row in rows]


@pytest.mark.parametrize(
    ("texts", "values", "unit"),
    [
        ("300 m|1.2 km|12 in|1 ft", [300, 1200, 0.3048, 0.3048], "m"),
        ("890 g|1.1 kg|2 LBS", [0.89, 1.1, 0.90718474], "kg"),
        ("512 GB|1 TB|2 To|64 ГБ", [512e9, 1e12, 2e12, 64e9], "B"),
        ("45 min|2h 15m|3 Tage", [2700, 8100, 259200], "s"),
        ("2 km²|3 ha|100 sq ft", [2e6, 3e4, 9.290304], "m²"),
        ("32 °F|-5°C", [0, -5], "°C"),
        ("5 tons|3 seats|7%", [None] * 3, None),
    ],
)
def test_quantities_compare_in_a_base_unit(texts, values, unit):
    found = [(cell.base_value, cell.base_unit) for cell in cells(*texts.split("|"))]
    assert found == [(value, unit) for value in values]


def test_a_label_says_what_a_unit_means():
    assert cells("95m", label="Running time")[0].base_value == 5700
    assert cells("828", label="Height (m)")[0].base_value == 828
    assert cells("20 oz", label="Capacity")[0].base_value is None
    assert cells("8.5", label="Rating (out of 10)")[0].unit == "/10"


@pytest.mark.slow
def test_the_tables_are_what_pint_and_babel_give():
    script = runpy.run_path(str(ROOT / "scripts" / "build_units.py"))
    for file, table in (("units", "unit_table"), ("currencies", "currency_table")):
        shipped = gzip.decompress((script["FOLDER"] / f"{file}.tsv.gz").read_bytes())
        assert shipped.decode() == script[table]()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$10-$20", (10, 20, "$")),
        ("From $10 to $20 per month", (10, 20, "$")),
        ("$1.5–2 million", (1_500_000, 2_000_000, "$")),
        ("$500-$2k", (500, 2000, "$")),
        ("от 10 до 20 ₽", (10, 20, "₽")),
        ("5–7 days", (5, 7, "days")),
        ("-5 to 10 °C", (-5, 10, "°C")),
        ("30 minutes - 2 hours", (30, 120, "minutes")),
        *(
            (text, (None,) * 3)
            for text in ("2-3", "555-1234", "$20-$10", "$5 - €9", "$9 - 20% off")
        ),
    ],
)
def test_a_range_gives_both_ends(text, expected):
    (cell,) = cells(text)
    assert (cell.value, cell.value_max, cell.unit) == expected


def test_ranges_stand_among_single_values():
    assert [(cell.value, cell.value_max) for cell in cells("2", "2-4")] == [(2, None), (2, 4)]
    assert cells("1-2 km", "300 m")[0].base_value_max == 2000


@given(st.text("0123456789.,-– $€kmto", max_size=14))
def test_any_range_rises(text):
    found = read_range(text, "", "en", ".")
    assert found is None or found.low.value < found.high


@pytest.mark.parametrize(
    ("text", "page", "currency"),
    [
        ("49 €", {}, "EUR"),
        ("R$ 49", {}, "BRL"),
        ("$49 AUD", {}, "AUD"),
        ("$49 (NZD)", {}, "NZD"),
        ("$49", {"label": "Price (US$)"}, "USD"),
        ("$49", {"html": "<p>All prices are in Canadian dollars.</p>"}, "CAD"),
        ("$49", {"html": OFFER % 49}, "CAD"),
        ("¥490", {"language": "ja"}, "JPY"),
        ("Rs. 490", {"url": "https://example.in/"}, "INR"),
        ("$49", {"currency": "CAD"}, "CAD"),
        ("$49", {"currency": "CAD", "html": "<p>Prices are in US dollars.</p>"}, "USD"),
        ("49 kr", {"currency": "SEK", "url": "https://example.no/"}, "NOK"),
        ("49 pesos", {"url": "https://example.mx/"}, "MXN"),
        ("$49", {"currency": "EUR"}, None),
        ("$49", {}, None),
        ("¥490", {}, None),
        ("$49", {"url": "https://example.ca/"}, None),
        ("$49", {"html": OFFER % 5}, None),
        ("$49 (about 65 CAD)", {}, None),
        ("$49", {"html": "<p>Prices in USD</p><p>Prices in CAD</p>"}, None),
    ],
)
def test_a_currency_needs_evidence(text, page, currency):
    (cell,) = cells(text, **page)
    assert cell.value and cell.currency == currency


@pytest.mark.parametrize(
    ("text", "label", "period"),
    [
        ("$10/user/mo, billed annually", "Price", "month"),
        ("$10 per user, billed annually", "Price", None),
        ("$10 ($99/year)", "Price", None),
        ("9 € pro Monat", "Preis", "month"),
        ("980円/月", "料金", "month"),
        ("$80-$120 a night", "Price", "night"),
        ("$95", "Annual fee", "year"),
        ("$200 at Amazon", "Price", None),
    ],
)
def test_periods(text, label, period):
    (cell,) = cells(text, label=label)
    assert cell.value and cell.period == period
