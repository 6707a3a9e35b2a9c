"""Words of scale, other scripts' digits, and amounts that must not be cut short."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from topkcrawl.extraction.content.attributes.pairs import Origin, Pair, without_footnote
from topkcrawl.extraction.content.values.parse import TEXT, read_value
from topkcrawl.extraction.content.values.prices import price_in
from topkcrawl.extraction.content.values.ranges import read_range


@pytest.mark.parametrize(
    ("language", "text", "value", "unit"),
    [
        ("hi", "₹8.15 लाख", 815_000, "₹"),
        ("hi", "₹2.1 करोड़", 21_000_000, "₹"),
        ("hi", "12.5 लाख रुपये", 1_250_000, "रुपये"),
        ("hi", "४.४/५", 4.4, "/5"),
        ("ja", "3.5万台", 35_000, "台"),
        ("ja", "5千台", 5000, "台"),
        ("ja", "1億2000万台", 120_000_000, "台"),
        ("ja", "3万9800円（税込）", 39_800, "円"),
        ("ja", "￥１２，８００", 12_800, "¥"),
        ("ja", "２．１ｋｇ", 2.1, "kg"),
        ("ja", "約1.5kg", 1.5, "kg"),
        ("zh", "5千克", 5, "千克"),
        ("zh", "1.2万亿元", 1_200_000_000_000, "元"),
        ("ko", "1억 2천만 원", 120_000_000, "원"),
        ("tr", "45 bin TL", 45_000, "TL"),
        ("id", "Rp2,5 juta", 2_500_000, "Rp"),
        ("vi", "12 triệu đồng", 12_000_000, "đồng"),
        ("pl", "120 tys. zł", 120_000, "zł"),
        ("es", "3 mil millones de euros", 3_000_000_000, "euros"),
        ("ar", "٢٫٥ مليون", 2_500_000, None),
        ("fr", "149€99", 149.99, "€"),
        ("fr", "1 199€00", 1199, "€"),
        ("en", "★★★★☆ 4.2", 4.2, "/5"),
        ("en", "–3 °C", -3, "°C"),
        ("de", "9 Std. 30 Min.", 570, "min"),
    ],
)
def test_figures(language, text, value, unit):
    assert read_value(text, language=language)[1:] == (value, unit)


@pytest.mark.parametrize("text", ["▲3.0%", "1万5", "★★★★☆ 120", "Rp 2 M"])
def test_what_may_mean_two_things_has_no_value(text):
    assert read_value(text, language="ja") == TEXT


@pytest.mark.parametrize(
    ("label", "value"), [("价格（万元）", 150_000), ("Bin size", 15), ("千葉", 15), ("Tỷ lệ", 15)]
)
def test_a_label_gives_a_scale_only_where_it_means_one(label, value):
    assert read_value("15", label).value == value


@settings(derandomize=True, deadline=None, database=None)
@given(st.integers(1, 9999), st.integers(1, 9999), st.integers(10, 9999))
def test_myriads_are_read_back(high, middle, low):
    assert read_value(f"{high}億{middle}万{low}円").value == high * 10**8 + middle * 10**4 + low


@pytest.mark.parametrize(
    ("text", "low", "high"),
    [
        ("between $100 and $150", 100, 150),
        ("entre 100 et 150 €", 100, 150),
        ("zwischen 100 und 150 €", 100, 150),
        ("₹95 हजार - 1.2 लाख", 95_000, 120_000),
        ("₹8.15 - 15.60 लाख", 815_000, 1_560_000),
        ("8000～1万2000円", 8000, 12_000),
        ("3～4万5000円", 30_000, 45_000),
        ("99€90 - 149€99", 99.9, 149.99),
    ],
)
def test_a_range_keeps_both_ends_inside_a_sentence(text, low, high):
    assert getattr(price_in(f"Model X: {text}; more to come", "en"), "text", None) == text
    found = read_range(text, "", "en", ".")
    assert (found.low.value, found.high) == (low, high)


@pytest.mark.parametrize(
    ("language", "text", "price"),
    [
        ("en", "$1 for the first month, then $29/month", "$29/month"),
        ("de", "1 € im ersten Monat, danach 9 € pro Monat", "9 € pro Monat"),
        ("en", "$10 for the first 5 users, then $2 each", "$10"),
        ("en", "$12 billed annually", "$12"),
        ("en", "$99 - 4K model", "$99"),
        ("ja", "¥9,800です", "¥9,800"),
        ("en", "about $5 grand", None),
        ("sv", "€2,5 miljoner i år", "€2,5 miljoner"),
        ("et", "€2,5 miljonit aastas", None),
        ("hi", "₹3 खरब", None),
        ("hi", "₹1 लाख 20 हजार", None),
        ("hi", "1 लाख 20 हजार रुपये", None),
        ("ja", "税込 ￥１２，８００", "￥１２，８００"),
        ("fr", "Chambre double, 120 € la nuit", "120 € la nuit"),
    ],
)
def test_the_price_in_a_sentence(language, text, price):
    assert getattr(price_in(text, language), "text", None) == price


@pytest.mark.parametrize("text", ["5*", "Hotel 4*", "A*", "M*A*S*H", "†"])
def test_a_mark_that_is_no_footnote_stays(text):
    assert without_footnote(Pair("Class", text, Origin.ROW)).text == text


def test_cells_lose_their_footnote_marks(table):
    prices = ["9,800円<sup>※1</sup>", "700 €†", "599 €*", "120 € la nuit"]
    rows = "".join(
        f"<tr><td>{name}</td><td>{price}</td></tr>"
        for name, price in zip(["Alba", "Brio", "Cora", "Dune"], prices, strict=True)
    )
    found = table("Top 4 Hotels", f"<table><tr><th>Name<th>Price</tr>{rows}</table>", "Alba")
    assert found.column("Price") == ["9,800円", "700 €", "599 €", "120 € la nuit"]
    assert found.column("Price", "period") == [None, None, None, "night"]


def test_an_artist_keeps_a_leading_mark(table):
    artists = ["*NSYNC", "+44", "Prince", "Björk"]
    items = "".join(
        f"<li><h3>{song}</h3><span class=artist>{artist}</span></li>"
        for song, artist in zip(["Alba", "Brio", "Cora", "Dune"], artists, strict=True)
    )
    assert table("Top 4 Songs", f"<ol>{items}</ol>", "Alba").column("Artist") == artists
