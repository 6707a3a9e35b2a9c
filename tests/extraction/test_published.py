import json

import pytest

import topkcrawl
from topkcrawl.exporters.rows import Rows

NAMES = ["Arden Pour", "Corrin Flex", "Brisa Glassline", "Dunmore Classic"]
ITEMS = "".join(
    f"<h2>{n}. {name}</h2><p>Price: $4{n}</p><p>It boils quickly and pours without a drip.</p>"
    for n, name in enumerate(NAMES, 1)
)
ARTICLE = {"@type": "BlogPosting", "datePublished": "2023-05-04T23:30:00-07:00"}


def read(markup, **options):
    title = "The 4 Best Kettles"
    return topkcrawl.extract(f"<title>{title}</title>{markup}<h1>{title}</h1>{ITEMS}", **options)


def json_ld(data):
    return f"<script type=application/ld+json>{json.dumps(data)}</script>"


@pytest.mark.parametrize(
    "markup",
    [
        json_ld(ARTICLE),
        json_ld({"@graph": [{"@type": "WebPage", "datePublished": "2020-01-01"}, ARTICLE]}),
        json_ld([{"@type": ["WebPage"], "datePublished": "May 4, 2023"}]),
        "<meta property=article:published_time content='2023-05-04 09:00:00'>",
        json_ld(ARTICLE | {"datePublished": "0001-01-01"}) + "<meta name=pubdate content=2023-5-4>",
        "<div itemtype=//schema.org/Article><time itemprop=datePublished datetime=2023-05-04>",
        "<time class='entry-date published' datetime=2023-05-04T08:00Z></time>",
    ],
)
def test_the_day_of_publication(markup):
    found = read(markup)
    assert (found.published, found.modified) == ("2023-05-04", None)


@pytest.mark.parametrize(
    "markup",
    [
        "",
        json_ld({"@type": "Movie", "datePublished": "1999-03-31"}),
        json_ld({"@type": "ItemList", "itemListElement": [ARTICLE]}),
        json_ld([None, 5, {"@type": "Article", "datePublished": {}, "mainEntity": "x"}]),
        "<meta property=article:published_time content=2999-01-01>",
        "<meta property=article:published_time content=04/05/2023>",
        "<div itemtype=https://schema.org/Book><meta itemprop=datePublished content=2001-02-03>",
        "<time class=published datetime=2023-05-04><time class=published datetime=2022-01-02>",
    ],
)
def test_other_dates_are_not_the_pages(markup):
    assert read(markup).published is None


def test_both_days_reach_the_rows_of_an_export():
    record = read(json_ld(ARTICLE) + "<meta property=og:updated_time content=2024-01-09>").to_dict()
    row = next(Rows([record]).of(record))
    assert (row["list_published"], row["list_modified"]) == ("2023-05-04", "2024-01-09")


def test_extract_takes_the_currency_of_a_bare_dollar():
    prices = (read("", **own).items[0].attributes["Price"] for own in ({}, {"currency": "cad"}))
    assert [price.currency for price in prices] == [None, "CAD"]
    with pytest.raises(ValueError, match="ISO 4217"):
        read("", currency="$")
