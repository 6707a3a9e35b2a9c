import random

import pytest

from topkcrawl.extraction.content.destinations import destination_of
from topkcrawl.extraction.content.visible_text import is_visible, visible_text
from topkcrawl.extraction.options import Options
from topkcrawl.extraction.page.parse import parse_page
from topkcrawl.extraction.steps import extract_list
from topkcrawl.items import Source

URL = "https://example.com/kettles/?utm_source=feed"
NAMES = ["Arden Pour", "Café Brûlé", "Corrin Steel", "Dunmore Glass", "Elsby Mini", "Farrow One"]
PROSE = "<p>It boils quickly, pours cleanly and has lasted well in our kitchen since {n}.</p>"


def lines_of(html):
    return parse_page(Source(URL, html)).lines


def items_of(part, around="{}", title="The 6 Best Kettles", names=NAMES):
    parts = [part] * len(names) if isinstance(part, str) else part
    body = "".join(
        own.format(n=n, name=name)
        for n, (own, name) in enumerate(zip(parts, names, strict=True), 1)
    )
    html = f"<html lang=en><h1>{title}</h1>{around.format(body)}"
    items = extract_list(Source(URL, html), Options(min_confidence=0)).items
    assert len(items) == len(names)
    return items


def cards(inner, **options):
    parts = [inner] * len(NAMES) if isinstance(inner, str) else inner
    card = "<div class=card><h2>{n}. {name}</h2>%s" + PROSE + "</div>"
    return items_of([card % part for part in parts], **options)


def texts(item):
    return {name: cell.text for name, cell in item.attributes.items()}


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ('<span style="display:none">0912 !</span>912,400', "912,400"),
        ("<span class=sortkey>0912</span>912,400", "912,400"),
        ("912,400<sup>2</sup>", "912,400"),
        ("912,400<sup>1, 4</sup> people", "912,400 people"),
        ("Oslo<sup><a href=#n><span>[</span>12<span>]</span></a></sup>", "Oslo"),
        ("Oslo<sup>[citation needed]</sup>", "Oslo"),
        ("310 km<sup>2</sup>", "310 km2"),
        ("310 km<sup><a href=#n2>2</a></sup>", "310 km"),
        ("3 × 10<sup>8</sup>", "3 × 10⁸"),
        ("1<sup>st</sup> and 2<sup>e</sup>", "1st and 2e"),
        ("<ruby>東<rp>(</rp><rt>とう</rt><rp>)</rp></ruby>", "東"),
        ("Model <span class=product-reference>AB-12</span>", "Model AB-12"),
        ("<s>$69</s> $49", "$49"),
        ('<span style="text-decoration: line-through">$69</span> $49', "$49"),
        ("<span class=price--old><b>69 €</b></span> 49 €", "49 €"),
        ("$49<sup>99</sup>", "$49.99"),
        ("<sup>$</sup>1,049<sup>.99</sup> a year", "$1,049.99 a year"),
        ("1.049<sup>99</sup> €", "1.049,99 €"),
        ("49<sup>€99</sup>", "49.99 €"),
        ("<span>$</span><span>49</span><small>99</small>", "$49.99"),
        ("<span>$</span><span>49.</span><span class=fraction>99</span>", "$49.99"),
        ("$49.99<sup>12</sup>", "$49.99"),
        ("<span class=sr-only>$49.99</span><span aria-hidden=true>$49<b>99</b></span>", "$49.99"),
        ("<span class=visually-hidden>Now</span> $49", "$49"),
        ("<span class=sr-only>4 out of 5</span><i aria-hidden=true>★★★★</i>", "4 out of 5"),
        ("<b class=counter-strike>Counter-Strike</b> 2", "Counter-Strike 2"),
        ("Sage <b>50</b>", "Sage 50"),
    ],
)
def test_a_line_is_read_as_shown(html, text):
    lines = lines_of(f"<div>{html}</div>")
    assert " ".join(visible_text(line) for line in lines if is_visible(line)) == text


def test_a_struck_price_on_a_line_of_its_own_is_left_out():
    items = cards("<div><del>$9{n}</del></div><div>$4{n}</div>")
    assert [texts(item) for item in items] == [{"Price": f"$4{n}"} for n in range(1, 7)]


def test_prices_below_one_dollar():
    prices = ["45¢", "$.89", "5 ¢", "$1.05", "$1.20", "$1.35"]
    items = cards([f"<p>Price: {price}</p>" for price in prices])
    assert [item.attributes["Price"].value for item in items] == [0.45, 0.89, 0.05, 1.05, 1.2, 1.35]


def test_any_mix_of_marks_leaves_the_names_whole():
    chance = random.Random(7)
    tags = ["sup", "del", "small", "ruby", "rt", "span hidden", "span class=sr-only", "a href=#n"]
    words = ["$", "49", "99", " ", ".", "[", "é", "\u200b", "10", "<svg aria-label='\x01'></svg>"]
    for _ in range(30):
        marked = [(chance.choice(tags), chance.choice(words)) for _ in range(5)]
        line = "".join(f"<{tag}>{word}</{tag.split()[0]}>{{n}}" for tag, word in marked)
        assert [item.name for item in cards(f"<div>{line}</div>")] == NAMES


def test_a_table_is_read_as_shown():
    row = (
        "<tr><td>{n}</td><td><span hidden>KEY !</span>{name}<sup>{n}</sup></td>"
        "<td>9{n},400<sup>2</sup></td><td><img alt='Land {n}' src=f{n}.png width=20></td>"
        "<td><svg aria-label=Yes></svg></td><td><img alt='{name}' src={n}.jpg></td></tr>"
    )
    labels = ("Rank", "Name", "Sold<sup>a</sup>", "Made in", "Filter", "Photo")
    header = "".join(f"<th>{label}</th>" for label in labels)
    items = items_of(row, f"<table><tr>{header}</tr>{{}}</table>")
    assert [item.name for item in items] == NAMES
    assert texts(items[1]) == {"Sold": "92,400", "Made in": "Land 2", "Filter": "Yes"}


def test_ruby_is_no_part_of_a_name_or_cell():
    names = ["東京", "大阪", "京都", "札幌", "福岡", "神戸"]
    row = (
        "<tr><td>{n}</td><td><ruby>{name}<rt>よみ{n}</rt></ruby>市</td>"
        "<td><ruby>関<rt>かん</rt></ruby><ruby>東<rt>とう</rt></ruby>{n}</td></tr>"
    )
    around = "<table><tr><th>Rank</th><th>Name</th><th>Region</th></tr>{}</table>"
    items = items_of(row, around, "The 6 Largest Cities", names)
    assert [item.name for item in items] == [f"{name}市" for name in names]
    assert texts(items[0]) == {"Region": "関東1"}


def test_an_item_has_the_cells_of_all_the_rows_that_it_spans():
    plain = "<tr><td>{n}</td><td>{name}</td><td>Red</td></tr>"
    tall = (
        "<tr><td rowspan=2>1</td><td rowspan=2>{name}</td><td>Blue</td></tr><tr><td>Grey</td></tr>"
    )
    around = "<table><tr><th>Rank</th><th>Name</th><th>Colour</th></tr>{}</table>"
    assert texts(items_of([tall, *[plain] * 5], around)[0]) == {"Colour": "Blue; Grey"}


@pytest.mark.parametrize(
    "icon",
    [
        "<div><svg aria-label='4.{n} out of 5 stars'></svg></div>",
        "<div><svg><title>Rated 4.{n} out of 5</title></svg></div>",
        "<img src=s{n}.png alt='4.{n}/5'>",
        "<span role=img title='Rating: 4.{n} of 5'><i></i><i></i></span>",
    ],
)
def test_a_rating_that_only_an_icon_states(icon):
    for items in (cards(icon), items_of("<h2>{n}. {name}</h2>" + icon + PROSE)):
        values = [item.attributes["Rating"].value for item in items]
        assert values == [4.1, 4.2, 4.3, 4.4, 4.5, 4.6]


def test_stars_to_vote_with_are_no_rating():
    stars = "".join(f"<a aria-label='{n} out of 5 stars'></a>" for n in range(1, 6))
    assert not any(item.attributes for item in cards(f"<div>{stars}</div>"))


def test_a_missing_figure_shifts_no_other():
    row = "<div class=facts><span>{n}07 points</span> %s <a href=/c{n}>{n}1 comments</a></div>"
    items = cards([row % "", *[row % "<span>{n}2 shares</span>"] * 5])
    assert texts(items[0]) == {"Points": "107 points", "Comments": "11 comments"}
    assert texts(items[1])["Shares"] == "22 shares"


@pytest.mark.parametrize(
    "line", ["<p>We liked number {n} greatly.</p>", "<p><a href=/{n}>Buy number {n}</a></p>"]
)
def test_sentences_and_buttons_are_no_details(line):
    assert not any(item.attributes for item in cards(line))


def test_fields_on_the_line_of_the_name():
    items = items_of("<li>{name} | Colour: Red {n} | Price: $4{n}</li>", "<ol>{}</ol>")
    assert [item.name for item in items] == NAMES
    assert texts(items[0]) == {"Colour": "Red 1", "Price": "$41"}


def test_a_name_keeps_its_own_marks_and_loses_bullets():
    names = ["+44", "*NSYNC", "[REC]", "…And Then", "Alien<sup>3</sup>", "Heat†"]
    items = items_of("<h2>{n}. {name}</h2>" + PROSE, title="The 6 Best Films", names=names)
    assert [item.name for item in items] == [*names[:4], "Alien3", "Heat"]
    assert [item.name for item in items_of("<h2>*{name}</h2>" + PROSE)] == NAMES


@pytest.mark.parametrize(
    "picture",
    [
        "<img class=lazy><noscript><img src=/{n}.jpg></noscript>",
        "<figure><noscript><img src=/{n}.jpg></noscript></figure>",
        "<noscript><img src=/{n}.jpg></noscript>",
        "<picture><source srcset='/{n}.jpg 2x'><img src='data:image/gif;base64,R0'></picture>",
        "<picture><source media=print><img src=/{n}.jpg></picture>",
        "<img src=/editors-choice-{n}.png><img class=award-badge src=/a{n}.png><img src=/{n}.jpg>",
    ],
)
def test_each_item_has_its_own_picture(picture):
    wanted = [f"https://example.com/{n}.jpg" for n in range(1, 7)]
    heading = "<h2>{n}. {name}</h2>"
    for items in (cards(picture), items_of(heading + picture + PROSE)):
        assert [item.image for item in items] == wanted


def test_an_anchor_on_the_same_page_is_no_link():
    items = items_of("<h2>{n}. <a href='http://example.com/kettles#k{n}'>{name}</a></h2>" + PROSE)
    assert {(item.url, item.destination) for item in items} == {(None, None)}


def test_an_item_has_the_destination_of_its_link():
    link = "https://go.example/?id=7&amp;url=https%3A%2F%2Fshop.example%2F{n}"
    items = items_of(f"<h2>{{n}}. <a href='{link}'>{{name}}</a></h2>" + PROSE)
    assert items[0].destination == "https://shop.example/1"


@pytest.mark.parametrize(
    ("url", "destination"),
    [
        ("https://a.example/p?size=2&utm_source=x#top", "https://a.example/p?size=2#top"),
        ("https://a.example/?tag=tea&q=a+b%20c", "https://a.example/?tag=tea&q=a+b%20c"),
        ("https://www.amazon.co.uk/dp/B01?tag=x-21&th=1", "https://www.amazon.co.uk/dp/B01?th=1"),
        ("https://go.example/?murl=https%253A%252F%252Fb.example%252Fp", "https://b.example/p"),
        ("https://go.example/c/destination:https%3A%2F%2Fb.example%2F", "https://b.example/"),
        (
            "https://go.example/?u=https%3A%2F%2Fon.example%2F%3Fued%3Dhttps%253A%252F%252Fb.example",
            "https://b.example",
        ),
        ("https://a.example/?referrer=https://b.example/", None),
        ("https://a.example/share?url=https://b.example/", None),
        ("https://a.example/?url=javascript:alert(1)", None),
    ],
)
def test_destination(url, destination):
    assert destination_of(url) == (destination or url)
