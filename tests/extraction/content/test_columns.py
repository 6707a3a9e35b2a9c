"""Values that only their label, their markup or the other cells of their column make clear."""

import pytest

from topkcrawl.extraction.content.values.prices import price_in

NAMES = ["Alder Labs", "Birch Foods", "Cedar Motors", "Dunmore Energy"]


@pytest.fixture
def column(table):
    """The cells of a table's one column. The first three of its four are given, parted by "|"."""

    def build(label, cells, language="en"):
        texts = cells.split("|")
        texts += texts[:1] * (len(NAMES) - len(texts))
        rows = "".join(f"<tr><td>{n}<td>{text}" for n, text in zip(NAMES, texts, strict=True))
        title = {"de": "Die 4 größten Firmen", "fr": "Les 4 plus grandes entreprises"}
        title |= {"ja": "企業ランキング トップ4", "pt": "As 4 maiores empresas do mundo"}
        body = f"<table><tr><th>Name<th>{label}{rows}</table>"
        found = table(title.get(language, "The 4 Largest Firms"), body, NAMES[0], language)
        return [
            item.attributes[found.schema[0].name] for item in found.items[: cells.count("|") + 1]
        ]

    return build


@pytest.mark.parametrize(
    ("label", "cells", "values"),
    [
        ("Power", "300|250<br>280|220", [300, None, 220]),
        ("Power", "300|<p>250</p><p>280</p>|1 220", [300, None, 1220]),
        ("Sold", "5|1.2<br>million", [5, 1_200_000]),
        ("Points", "31|<span class=now>25</span><span class=move>2</span>", [31, 25]),
        ("Points", "31|25 <small>120</small>", [31, 25]),
        ("Points", "31|1<span style='margin-left:.25em'>234</span>", [31, 1234]),
        ("Count", "10<sup>12</sup>|10<sup>9</sup>|8,500", [10**12, 10**9, 8500]),
        ("Count", "14|10<sup>2</sup>|8", [14, None, 8]),
        ("Count", "14|10<sup><a href=#n2>2</a></sup>", [14, 10]),
        ("Count", "14|2<sup>32</sup>|1010<sub>2</sub>|9", [None] * 4),
        ("Count", "3.2 × 10<sup>8</sup>|1.5e6|2E+03|4*10^3", [320_000_000, 1_500_000, 2000, 4000]),
        ("Mass", "5×10<sup>−3</sup> kg|6 × 10²⁴ kg|10<sup>-2</sup> kg", [0.005, 6e24, 0.01]),
        ("Count", "912,400¹|745", [912_400, 745]),
        ("Score", "7½|6<sup>1</sup>⁄<sub>4</sub>|5<sup>1</sup>/<sub>8</sub>", [7.5, 6.25, 5.125]),
    ],
)
def test_markup_inside_a_number(column, label, cells, values):
    assert [cell.value for cell in column(label, cells)] == values


@pytest.mark.parametrize(
    "fall",
    [
        "<i class='fa fa-caret-down'></i>3.4%",
        "<img src=/a.png alt=Decrease width=11> 3.4%",
        "<svg class='lucide lucide-arrow-down'></svg><span>3.4%</span>",
        "<div><svg><use href=#arrowDown></use></svg></div><div>3.4%</div>",
        "<span class=change--negative>3.4%</span>",
        "<i class=material-icons>arrow_drop_down</i>3.4%",
        "<span class=sr-only>Down</span> 3.4%",
        "▼ 3.4%",
        "3.4% ↓",
    ],
)
def test_a_fall_that_only_an_icon_shows(column, fall):
    cells = column("24h", f"<i class=caret-up></i>1.2%|{fall}")
    assert [cell.value for cell in cells] == [1.2, -3.4]
    assert cells[1].text != "3.4%"


@pytest.mark.parametrize(
    ("label", "cells", "values"),
    [
        ("Revenue", "$9|<img alt=Decrease src=d.png> $5", [9, 5]),
        ("Jobless rate", "4%|<img alt=Decrease src=d.png> 5%", [4, 5]),
        ("Growth", "−4%|<img alt=Decrease src=d.png> 5%", [-4, 5]),
        ("Population", "900|▼ 500", [900, None]),
        ("Profit", "410|(315)|(1,240.5)", [410, -315, -1240.5]),
        ("2024", "$410|($315)|$(12)", [410, -315, -12]),
        ("Margin", "4.1%|(2.3)%|(11.0%)", [4.1, -2.3, -11]),
        ("Net income", "$1.2bn|($3.4m)|$(2.5) million", [1.2e9, -3.4e6, -2.5e6]),
        ("Net loss", "(4)|(3)", [-4, -3]),
        ("Balance", "41|315-|- 12", [41, -315, -12]),
        ("Net", "$41|–$3|$-4|$−5", [41, -3, -4, -5]),
        ("Net", "41|‒3|minus 4|－5", [41, -3, -4, -5]),
        ("Caps", "41|(3)", [41, None]),
        ("Rent", "$41|($35)", [41, None]),
        ("Votes", "(2.9M)|(880K)", [2_900_000, 880_000]),
        ("Change", "(+2)|(-3)", [2, -3]),
    ],
)
def test_signs(column, label, cells, values):
    assert [cell.value for cell in column(label, cells)] == values


def test_a_japanese_triangle_is_a_loss_among_plain_figures(column):
    assert [cell.value for cell in column("営業利益", "410|▲315|△12", "ja")] == [410, -315, -12]


@pytest.mark.parametrize(
    ("label", "value", "unit"),
    [
        *((f"Revenue {own}", 12_000, "£") for own in ("(£000)", "(£'000)", "£000s", "(£k)")),
        *((f"Sales {own}", 12_000, None) for own in ("('000)", "(000s)", "(x1,000)", "(×10³)")),
        ("Visitors, in thousands", 12_000, None),
        ("Revenue ($000,000)", 12_000_000, "$"),
        ("Revenue €m", 12_000_000, "€"),
        ("Revenue, EURm", 12_000_000, "EUR"),
        ("Revenue (MSEK)", 12_000_000, "SEK"),
        ("Revenue (US$ bn)", 12 * 10**9, "US$"),
        ("GDP (millions of US dollars)", 12_000_000, "US dollars"),
        ("Revenue (Rs crore)", 120_000_000, "Rs"),
        ("Revenue (100 million yuan)", 1_200_000_000, "yuan"),
        ("Revenue per employee ($000)", 12_000, "$"),
        ("Output (1,000 tonnes)", 12_000, "tonnes"),
        ("Area (million km²)", 12_000_000, "km²"),
        ("Population (m)", 12_000_000, None),
        ("Height (m)", 12, "m"),
        ("Runtime (m)", 12, "min"),
        ("Thrust (kN)", 12, "kN"),
        ("Price (PHP)", 12, "PHP"),
        *(
            (label, 12, None)
            for label in (
                "Cases per 100,000|Deaths (per 1,000 people)|Deaths/million|Films over $100m"
                "|Titles (M)"
                "|Weeks in TOP 10|Games (ALL)|Frames (AMD)|Games won|Goals since 2000|Top 1000 hits"
                "|Points (2000)|Frames per $|Million sellers|Wins (W)|Rank in top 100"
            ).split("|")
        ),
    ],
)
def test_the_scale_and_unit_of_a_label(column, label, value, unit):
    cell = column(label, "12|9")[0]
    assert (cell.value, cell.unit) == (value, unit)


@pytest.mark.parametrize(
    ("language", "label", "text", "value"),
    [
        ("de", "Umsatz in TEUR", "12", 12_000),
        ("de", "Umsatz (Mio. €)", "1.200", 1_200_000_000),
        ("de", "Einwohner in 1.000", "12", 12_000),
        ("de", "BIP (in Billionen US-Dollar)", "1,5", 15 * 10**11),
        ("de", "Wert", "1 Billion €", 10**12),
        ("de", "Wert", "2,5 Bio. Euro", 25 * 10**11),
        ("de", "Wert", "$5 billion", None),
        ("fr", "Valeur", "2 billions d'euros", 2 * 10**12),
        ("fr", "Ventes (en milliers)", "12", 12_000),
        ("fr", "CA (Md€)", "12", 12 * 10**9),
        ("pt", "Receita", "R$ 5 mil", 5000),
        ("pt", "Receita", "R$ 2,5 bi", 25 * 10**8),
        ("ja", "売上高（百万円）", "12", 12_000_000),
        ("en", "Worth", "$5 mil", 5_000_000),
        ("en", "Revenue (millions)", "$912", 912_000_000),
        ("en", "Revenue ($m)", "1.2bn", 1_200_000_000),
    ],
)
def test_scales_by_language(column, language, label, text, value):
    assert column(label, text, language)[0].value == value


@pytest.mark.parametrize(
    ("label", "cells", "value", "unit"),
    [
        ("Length", "58m|2h 22m|1h 5m", 58, "min"),
        ("Length", "58m|2h", 58, "min"),
        ("Length", "58m|1.2 km", 58, "m"),
        ("Reach", "58m|1.2bn", 58_000_000, None),
        ("Viewers", "58m|12m", 58_000_000, None),
        ("Height", "58M|12M", 58, "M"),
        ("Light", "6500K|2700K", None, None),
        ("Event", "100m sprint|50m swim", None, None),
    ],
)
def test_what_a_letter_after_a_number_means(column, label, cells, value, unit):
    cell = column(label, cells)[0]
    assert (cell.value, cell.unit) == (value, unit)


@pytest.mark.parametrize(
    ("label", "cells"),
    [
        ("Where", "10027|02134"),
        ("ZIP", "10027|94110"),
        ("Phone", "555 123 456|555 987 654"),
        ("ISBN", "9780141036144|9780141187761"),
        ("Chart", "TOP 10|TOP 40"),
        ("Chip", "AMD 7950|AMD 5600"),
    ],
)
def test_codes_are_not_amounts(column, label, cells):
    assert [cell.value for cell in column(label, cells)] == [None, None]


@pytest.mark.parametrize(
    ("label", "text", "value", "unit"),
    [
        ("Thrust", "2 kN", 2000, "N"),
        ("Speed", "36 kn", 18.52, "m/s"),
        ("Size", "8 Mb", 10**6, "B"),
        ("Size", "8 MB", 8 * 10**6, "B"),
        ("Storage", "64 Gb", None, None),
        ("Output", "5 mW", 0.005, "W"),
        ("Torque", "350 Nm", 350, "N·m"),
        ("Energy", "250 cal", None, None),
        ("Term", "3 mo", 7_889_400, "s"),
    ],
)
def test_units_keep_their_letter_case(column, label, text, value, unit):
    cell = column(label, text)[0]
    assert cell.value and (cell.base_value, cell.base_unit) == (value, unit)


@pytest.mark.parametrize(
    ("language", "text", "currency"),
    [
        *(
            ("en", *pair.split("="))
            for pair in (
                "E£ 450=EGP|RMB 450=CNY|450 VES=VES|SLE 450=SLE|ZWG 450=ZWG|₦450=NGN|RM450=MYR"
                "|450 baht=THB|450 Swiss francs=CHF|450 Mexican pesos=MXN|GH₵450=GHS|US $450=USD"
                "|CN¥450=CNY|450 złotych=PLN|KSh 450=KES|450 грн=UAH|S/ 450=PEN|TRY 450=TRY"
            ).split("|")
        ),
        ("en", "450 pesos", None),
        ("de", "450 Franken", "CHF"),
        ("de", "450 Schwedische Kronen", "SEK"),
        ("fr", "450 dollars canadiens", "CAD"),
        ("ja", "450米ドル", "USD"),
    ],
)
def test_currencies(column, language, text, currency):
    cell = column("Price", text, language)[0]
    assert (cell.value, cell.currency) == (450, currency)
    assert cell.unit


@pytest.mark.parametrize(
    ("label", "text", "value", "period"),
    [
        ("Cost", "₹800 for two", 800, None),
        ("Cost", "₹1,200 for 2 people (approx.)", 1200, None),
        ("Cost", "Under $700", 700, None),
        ("Cost", "&lt; $700", 700, None),
        ("Cost", "$8 per active user per month", 8, "month"),
        ("Rent", "£950 pcm", 950, "month"),
        ("Price per user/month", "$8", 8, "month"),
        ("Price ($/yr)", "96", 96, "year"),
        ("Monthly cost (USD)", "8", 8, "month"),
    ],
)
def test_what_a_price_pays_for(column, label, text, value, period):
    cell = column(label, text)[0]
    assert (cell.value, cell.period) == (value, period)


def test_a_price_level_is_a_number(column):
    cells = column("Price", "$$$|$|€€ - €€€|$$<span class=muted>$$</span>")
    assert [(cell.value, cell.value_max) for cell in cells] == [
        (3, None), (1, None), (2, 3), (2, None),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("text", "price"),
    [
        ("Was $120.00 Now $60.00", "$60.00"),
        ("RRP £80, now £54", "£54"),
        ("$80 RRP | $54 at Shopa", "$54"),
        ("List price: $70. Our price: $58", "$58"),
        ("Regular price $70 Sale price $58", "$58"),
        ("$70 → $58", "$58"),
        ("$58, down from $70", "$58"),
        ("statt 79,99 € jetzt nur 59,99 €", "59,99 €"),
        ("59 € au lieu de 79 €", "59 €"),
        ("MSRP $249", "$249"),
        ("($1.25/oz) $14.99", "$14.99"),
        ("4,50 €/100 g, Packung 11,25 €", "11,25 €"),
        ("About $5 per user, per month, and more", "$5 per user, per month"),
        ("From $7 to $12+ per user/month.", "$7 to $12+ per user/month"),
        ("$15/core seat/month, with more", "$15/core seat/month"),
        ("$9 per month per seat, a bargain", "$9 per month per seat"),
        ("Model 3 $49 is a good buy", "$49"),
        ("$49 a bargain for the year", "$49"),
    ],
)
def test_the_price_that_one_pays(text, price):
    assert price_in(text, "en").text == price
