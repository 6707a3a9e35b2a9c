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


def test_a_table_of_divs(kettles):
    head = "<div><div><div>Model</div><div>Cost</div><div>Volume</div></div>"
    row = "<div class=row><div><b>{0}</b></div><div>{1}</div><div>{2}</div></div>"
    found = kettles([row, row.replace("{1}", ""), row], head, "</div>")
    assert (found.column("Cost"), found.column("Volume")) == (["$49", None, "$90"], VOLUMES)


def item_list(things):
    entries = [{"@type": "ListItem", "item": thing} for thing in things]
    data = json.dumps({"@type": "ItemList", "itemListElement": entries})
    return f"<script type=application/ld+json>{data}</script>"


@pytest.mark.parametrize("odd", [None, [], [[]], {}, True, "NaN", {"price": "inf", "url": [{}]}])
def test_an_item_list_of_any_shape_is_harmless(kettles, odd):
    keys = "url image description offers aggregateRating review address additionalProperty brand"
    things = [dict.fromkeys(keys.split(), odd) | {"name": name} for name in NAMES]
    found = kettles("<h2>{0}</h2>" + PROSE, item_list(things))
    assert all(cell.value is None for item in found.items for cell in item.attributes.values())
