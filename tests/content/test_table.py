import json

import pytest

KETTLES = [
    ("Brewa One", "$49", "1.7 l"),
    ("Potts Mini", "$25", "0.8 l"),
    ("Tealux", "$90", "1.2 l"),
]
NAMES, PRICES, VOLUMES = map(list, zip(*KETTLES, strict=True))
PROSE = "<p>We boiled water in the {0} every morning for a month, and it never let us down.</p>"


@pytest.fixture
def kettles(table):
    """`item` is a format for each kettle's name, price and volume, or one for each kettle."""

    def build(item, before="", after=""):
        items = [item] * 3 if isinstance(item, str) else item
        body = "".join(form.format(*kettle) for form, kettle in zip(items, KETTLES, strict=True))
        found = table("The 3 best kettles", before + body + after, "Brewa One")
        assert found.names == NAMES
        return found

    return build


@pytest.mark.parametrize(
    "facts",
    [
        "<p>Price: {1}<br>Volume: {2}</p>",
        "<p><b>Price:</b> {1} | <b>Volume:</b> {2}</p>",
        "<p>Price: {1}, Volume: {2}</p>",
        "<p><span>Price:</span> <i>{1}</i> <span>Volume:</span> <i>{2}</i></p>",
        "<p>Facts:</p><ul><li>💰 Price: {1}<li>Volume: {2}</ul>",
        "<ul><li><b>Price</b> {1}<li><b>Volume</b> – {2}</ul>",
        "<dl><dt>Price<dd>{1}<dt>Volume<dd>{2}</dl>",
        "<div><div>Price</div><div>{1}</div></div><div><div>Volume</div><div>{2}</div></div>",
        "<div><div>{1}</div><div>Price</div></div><div><div>{2}</div><div>Volume</div></div>",
        "<h3>Specs</h3><table><tr><th>Price<td>{1}<tr><th>Volume<td>{2}</table>",
        "<table><tr><th>Price<th>Volume<tr><td>{1}<td>{2}</table>",
        "<table><tr><td>Price<td>{1}<td>Volume<td>{2}</table>",
    ],
)
def test_labelled_lines_and_spec_tables(kettles, facts):
    found = kettles("<h2>{0}</h2>" + facts + PROSE)
    assert found.types == {"Price": "money", "Volume": "quantity"}
    assert (found.column("Price"), found.column("Volume")) == (PRICES, VOLUMES)
    assert found.items[1].description.startswith("We boiled water in the Potts Mini")


@pytest.mark.parametrize("is_turned", [False, True])
@pytest.mark.parametrize("place", ["before", "after"])
def test_a_comparison_table_either_way_round(table, is_turned, place):
    rows = [("Kettle", "Price", "Volume"), *reversed(KETTLES), ("Other", "$1", "9 l")]
    head, *rows = zip(*rows, strict=True) if is_turned else rows
    grid = "<table><tr><th>" + "<th>".join(head)
    grid += "".join("<tr><td>" + "<td>".join(row) for row in rows) + "</table>"
    items = "".join(f"<h2>{n}. {name}</h2>{PROSE.format(name)}" for n, name in enumerate(NAMES, 1))
    found = table("The 3 best kettles", grid + items if place == "before" else items + grid, "1. B")
    assert (found.column("Price"), found.column("Volume")) == (PRICES, VOLUMES)


def test_spans_row_headers_and_gaps_shift_nothing(table):
    grid = """<table>
      <tr><th rowspan=2>#<th rowspan=2>Tower<th rowspan=2>City[1]<th colspan=2>Size<th rowspan=2>
      <tr><th>(m)<th>floors
      <tr><td>1<th><a href=/a>Aster Tower</a><td rowspan=2>Dubai<td>1,028<td>163
        <td><a href=/1>View</a>
      <tr><td>2<th>Birch House<td>–<td>101<td><a href=/2>View</a>
      <tr><td>3<th>Cedar Point<td>Seoul<td colspan=2>N/A<td><a href=/3>View</a>
      <tr><td>4<th>Dune Spire<td><td>530<td>98<td><a href=/4>View</a></table>"""
    found = table("The 4 tallest towers", grid, "Aster")
    assert found.types == {"City": "text", "Size (m)": "quantity", "Size floors": "number"}
    assert found.column("City") == ["Dubai", "Dubai", "Seoul", None]
    assert found.column("Size (m)", "value") == [1028, None, None, 530]
    assert found.column("Size floors", "value") == [163, 101, None, 98]
    assert found.items[0].url == "https://example.com/a"


def test_columns_with_no_header_are_named_by_type(kettles):
    found = kettles("<tr><td>{0}<td>{1}<td>steel", "<table>", "</table>")
    assert found.types == {"Price": "money", "Column 3": "text"}


def test_a_table_of_divs(kettles):
    head = "<div><div><div>Model</div><div>Cost</div><div>Volume</div></div>"
    row = "<div class=row><div><b>{0}</b></div><div>{1}</div><div>{2}</div></div>"
    found = kettles([row, row.replace("{1}", ""), row], head, "</div>")
    assert (found.column("Cost"), found.column("Volume")) == (["$49", None, "$90"], VOLUMES)


def test_spellings_merge_and_keep_their_labels(kettles):
    labels = [("Price", "Volume (max)"), ("PRICING", "Volume"), ("Cost", "Colour")]
    found = kettles([f"<h2>{{0}}</h2><p>{a}: {{1}}<br>{b}: {{2}}</p>" for a, b in labels])
    assert list(found.types) == ["Price", "Volume"]
    assert found.column("Price", "label") == ["Price", "PRICING", "Cost"]
    assert found.column("Volume") == ["1.7 l", "0.8 l", None]


def test_labels_that_differ_by_a_letter_stay_apart(kettles):
    found = kettles("<h2>{0}</h2><p>Max height: {1}<br>Max weight: {2}</p>")
    assert list(found.types) == ["Max height", "Max weight"]


def test_pros_and_cons(kettles):
    lists = "<h4>Pros</h4><ul><li>Only {1}<li>Quiet</ul><h4>Cons</h4><ul><li>Holds {2}</ul>"
    found = kettles("<h2>{0}</h2>" + lists + PROSE)
    assert found.column("Pros")[0] == "Only $49; Quiet"
    assert found.column("Cons")[2] == "Holds 1.2 l"


def test_buttons_captions_and_prose_are_no_columns(kettles):
    found = kettles(
        """<h2>{0}</h2><figure><figcaption>Above: the {0}</figcaption></figure>
        <p>Photo: {0} Ltd</p><p><a href=/x>{1} at Kitchenland</a>
        <a href=/y>{1} at the Pot Shop</a></p>
        <div><button>Overview</button><button>Tests of {0}</button></div>
        <p>There is one thing to know: the {0} gets hot on the outside when it is full.</p>
        <p>Read more: <a href=/r>All about the {0}</a></p><p>Offer: <a href=/b>Buy {0}</a></p>
        <p>Read our full <a href=/f>{0} review</a></p><pre>boil: {2}</pre>"""
    )
    assert found.types == {}
    assert found.items[0].description.startswith("There is one thing to know")


def test_a_card_gives_bare_values_link_and_picture(kettles):
    found = kettles(
        """<div class=card><img src=/badge.png><img src=/blank.gif data-src='/{1}.jpg'>
        <h2>{0}</h2><div>{1}</div><div>★★★★☆ ({2})</div><a href='/p/{1}'>Details</a></div>"""
    )
    assert found.types == {"Price": "money", "Rating": "rating"}
    assert [item.image for item in found.items] == [f"https://example.com/{p}.jpg" for p in PRICES]
    assert [item.url for item in found.items] == [f"https://example.com/p/{p}" for p in PRICES]


def test_scripts_and_footer_pictures_are_no_links_or_images(kettles):
    item = "<h2><a href='javascript:go()'>{0}</a></h2>" + PROSE
    found = kettles(item, after="<img src=/author.jpg>")
    assert {(item.url, item.image) for item in found.items} == {(None, None)}


def item_list(things):
    entries = [{"@type": "ListItem", "item": thing} for thing in things]
    data = json.dumps({"@type": "ItemList", "itemListElement": entries})
    return f"<script type=application/ld+json>{data}</script>"


THINGS = [
    {
        "name": name,
        "url": f"/k/{n}",
        "image": [{"url": f"/k/{n}.jpg"}],
        "description": f"<p>Kettle {n} &amp; lid</p>",
        "offers": {"price": f"{n}.125", "priceCurrency": "KWD"},
        "aggregateRating": {"ratingValue": 6 + n, "bestRating": 10},
    }
    for n, name in enumerate(NAMES, 1)
]


def test_an_item_list_fills_only_what_the_page_lacks(kettles):
    own = "<h2><a href=/own>{0}</a></h2><p>Price: {1}</p>"
    found = kettles([own, "<h2>{0}</h2>", "<h2>{0}</h2>"], item_list(THINGS[::-1]))
    assert found.column("Price", "value") == [49, 2.125, 3.125]
    assert found.column("Rating") == ["7/10", "8/10", "9/10"]
    assert found.items[0].url == "https://example.com/own"
    last = found.items[2]
    assert (last.url, last.image) == ("https://example.com/k/3", "https://example.com/k/3.jpg")
    assert last.description == "Kettle 3 & lid"


def test_a_list_that_is_declared_and_not_shown(table):
    found = table("The 3 best kettles", item_list(THINGS), "Brewa One")
    assert found.column("Price", "unit") == ["KWD"] * 3


@pytest.mark.parametrize("odd", [None, [], [[]], {}, True, "NaN", {"price": "inf", "url": [{}]}])
def test_an_item_list_of_any_shape_is_harmless(kettles, odd):
    keys = "url image description offers aggregateRating review address additionalProperty brand"
    things = [dict.fromkeys(keys.split(), odd) | {"name": name} for name in NAMES]
    found = kettles("<h2>{0}</h2>" + PROSE, item_list(things))
    assert all(cell.value is None for item in found.items for cell in item.attributes.values())
