import re

import pytest

from topkcrawl.extraction import languages
from topkcrawl.extraction.content.attributes.labels import MEANINGS, meaning_of
from topkcrawl.extraction.content.values.prices import price_in

NAMES = ["Arden Pour", "Corrin Flex", "Brisa Glassline", "Dunmore Classic"]
AWARDS = ["Best overall", "Best for travel", "The quiet one", "Best on a budget"]
PRICES = [49, 35, 120, 18]
REVIEW = "<p>{name} boils a litre in three minutes, and it pours without a drip.</p>"


@pytest.fixture
def kettles(table):
    def build(item, title="The 4 best kettles", closing=""):
        body = "".join(
            item.format(name=name, award=award, price=price, n=n)
            for n, (name, award, price) in enumerate(zip(NAMES, AWARDS, PRICES, strict=True), 1)
        )
        return table(title, body + closing, f"1. {NAMES[0]}")

    return build


def of_role(found, role, field="text"):
    columns = [column.name for column in found.schema if column.role == role]
    cells = [[i.attributes[name] for name in columns if name in i.attributes] for i in found.items]
    assert all(len(own) < 2 for own in cells)
    return [getattr(own[0], field) if own else None for own in cells]


def test_every_language_names_every_role():
    own = languages.by_language("content.labels")
    assert own.keys() == languages.by_language("lists").keys()
    for entries in own.values():
        for meaning in MEANINGS:
            plain = [word for word in re.split(r"[|\n]", entries[meaning]) if word.isalpha()]
            if "(" not in entries[meaning]:
                assert {meaning_of(word) for word in plain} <= {meaning}
            assert not re.fullmatch(entries[meaning], "")


@pytest.mark.parametrize(
    ("label", "meaning"),
    [
        ("Starting price (USD):", "price"),
        ("Preço aproximado", "price"),
        ("Notre note", "rating"),
        ("What We Don’t Like", "cons"),
        ("Artıları", "pros"),
        ("المميزات", "pros"),
        ("导演", "creator"),
        ("住所", "address"),
        ("IP rating", None),
        ("Pricing and value", None),
        ("Pros & Cons", None),
    ],
)
def test_what_a_label_means(label, meaning):
    assert meaning_of(label) == meaning


@pytest.mark.parametrize(
    ("text", "price"),
    [
        ("Free for $0, then plans from $12 per month with support", "$12 per month"),
        ("Save $20 today: $79", "$79"),
        ("$19 $14 at Brewa", "$14"),
        ("$50 off with a trade-in", None),
        ("A trial with $200 in credits", None),
        ("Ask for a quote", None),
    ],
)
def test_the_price_in_a_sentence(text, price):
    assert getattr(price_in(text, "en"), "text", None) == price


@pytest.mark.parametrize(
    "offer",
    [
        '<div><a href="/a">${price} at Shopa</a> <a href="/b">$999 at Shopb</a></div>',
        '<div><a href="/a">Buy for ${price}</a></div>',
        "<p>Pricing: There is a free trial, and plans start at ${price} with support.</p>",
        "<h3>{name} pricing</h3><ul><li>Basic{n}: ${price}</li><li>Large{n}: $999</li></ul>",
    ],
)
def test_a_price_with_no_plain_label(kettles, offer):
    found = kettles("<h2>{n}. {name}</h2>" + REVIEW + offer)
    assert of_role(found, "price", "value") == PRICES


def test_an_amount_in_a_review_or_a_wage_is_no_price(kettles):
    review = '<p>It beats <a href="/x">rivals</a> that cost ${price} more.</p>'
    assert of_role(kettles("<h2>{n}. {name}</h2>" + review), "price") == [None] * 4
    wages = kettles("<h2>{n}. {name}</h2><p>${price},000</p>", "The 4 best paying employers")
    assert of_role(wages, "price") == [None] * 4


@pytest.mark.parametrize(
    "head", ["<h3>{award}</h3><h2>{n}. {name}</h2>", "<h2>{n}. {name}</h2><p>{award}</p>"]
)
def test_an_award_belongs_to_the_name_beside_it(kettles, head):
    assert of_role(kettles(head + REVIEW), "award") == AWARDS


def test_a_shop_is_no_award(kettles):
    assert of_role(kettles("<h2>{n}. {name}</h2><p>Best Buy</p>" + REVIEW), "award") == [None] * 4


def test_the_overall_score_is_the_rating(kettles):
    scores = "<p>Design: {n}/5</p><p>User rating: 3.{n}/5</p><p>Overall score: 4.{n}/5</p>"
    found = kettles("<h2>{n}. {name}</h2>" + scores)
    assert of_role(found, "rating", "value") == [4.1, 4.2, 4.3, 4.4]


@pytest.mark.parametrize(
    "points",
    [
        "<h3>Pros of {name}</h3><ul><li>Fast {n}</li><li>Light</li></ul>"
        "<h3>Cons of {name}</h3><ul><li>Loud {n}</li></ul>",
        "<div>PROS</div><div class=a>Fast {n}</div><div class=a>Light</div>"
        "<div>CONS</div><div class=b>Loud {n}</div>",
        "<h3>Pros & Cons</h3><ul><li>Fast {n}</li><li>Light</li></ul><ul><li>Loud {n}</li></ul>",
        "<p>Vorteile</p><p>✅ Fast {n}</p><p>✅ Light</p><p>Nachteile</p><p>❌ Loud {n}</p>",
    ],
)
def test_pros_and_cons_to_the_last_point(kettles, points):
    found = kettles("<h2>{n}. {name}</h2>" + points + REVIEW)
    assert of_role(found, "pros")[3] == "Fast 4; Light"
    assert of_role(found, "cons")[3] == "Loud 4"
    assert found.items[3].description.startswith(NAMES[3])


def test_a_repeated_sentence_is_no_column(kettles):
    quote = "<p>All reviews come from buyers.</p><p>“I use {name} daily”</p>"
    assert kettles("<h2>{n}. {name}</h2>" + REVIEW + quote).types == {}


def test_the_artist_under_a_song(kettles):
    found = kettles("<div><h2>{n}. {name}</h2><div>Mira Vale{n}</div></div>", "The 4 best songs")
    assert of_role(found, "creator") == [f"Mira Vale{n}" for n in (1, 2, 3, 4)]


def test_the_last_item_goes_on_past_a_heading_that_all_have(kettles):
    closing = "<h2>How we test</h2><p>Price: $1</p>"
    item = "<h2>{n}. {name}</h2><h2>Details</h2><p>Price: ${price}</p>"
    assert of_role(kettles(item, closing=closing), "price", "value") == PRICES


def test_a_price_per_ounce_is_not_the_price(kettles):
    offer = "<div class=unit>$1.{n}5/oz</div><div class=price>${price}</div>"
    assert of_role(kettles("<h2>{n}. {name}</h2>" + offer + REVIEW), "price", "value") == PRICES


def test_a_price_in_the_heading_or_a_sentence(kettles):
    for item in (
        "<h2>{n}. {name} (${price})</h2>",
        "<h2>{n}. {name}</h2><p>It costs ${price}.</p>",
    ):
        assert of_role(kettles(item + REVIEW), "price", "value") == PRICES


def test_a_bare_score_and_its_votes(kettles):
    score = "<div><span class=star>8.{n}</span> <span class=votes>({price}K)</span></div>"
    found = kettles("<div><h2>{n}. {name}</h2>" + score + "</div>")
    assert of_role(found, "rating", "value") == [8.1, 8.2, 8.3, 8.4]
    assert found.column("Votes", "value") == [1000 * price for price in PRICES]


@pytest.mark.parametrize(
    "points",
    [
        "<h4>Highs</h4><ul><li>Fast {n}<li>Light</ul><h4>Lows</h4><ul><li>Loud {n}</ul>",
        "<p>👍 Fast {n}</p><p>👍 Light</p><p>👎 Loud {n}</p>",
        "<ul class=pros><li>Fast {n}</li><li>Light</li></ul><ul class=cons><li>Loud {n}</li></ul>",
    ],
)
def test_pros_in_a_pages_own_words_or_under_an_icon(kettles, points):
    found = kettles("<h2>{n}. {name}</h2>" + REVIEW + points)
    assert (of_role(found, "pros")[3], of_role(found, "cons")[3]) == ("Fast 4; Light", "Loud 4")


def test_features_are_no_pros(kettles):
    features = "<h4>Key features</h4><ul><li>Fast {n}</li><li>Light</li></ul>"
    assert of_role(kettles("<h2>{n}. {name}</h2>" + REVIEW + features), "pros") == [None] * 4


def test_a_number_one_with_markup_of_its_own_has_its_artist(table):
    rows = (f"<div><h3>{n}. Song {n}</h3><i class=artist>Vale{n}</i></div>" for n in range(2, 6))
    body = f"<header><h2>1. Song 1</h2><p>Vale1</p></header><div>{''.join(rows)}</div>"
    found = table("The 5 best songs", body, "Song 1")
    assert of_role(found, "creator") == [f"Vale{n}" for n in range(1, 6)]
