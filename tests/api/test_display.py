import json

import pytest
from parsel import Selector

import topkcrawl
from tests.helpers import ROOT
from tests.helpers.records import record
from topkcrawl import Cell, RankedList


def test_columns_are_typed(towers):
    ranked = topkcrawl.extract(towers, "https://example.com/tallest")
    ranked.items[0].attributes["Opened"] = Cell("Opened", "4 January 2010", "2010-01-04")
    ranked.items[1].attributes["Opened"] = Cell("Opened", "March 2023", "2023-03")
    ranked.items[1].attributes["name"] = Cell("name", "Menara")
    del ranked.items[4].attributes["Height"]
    frame = ranked.to_pandas()
    assert list(frame.columns[:4]) == ["rank", "name", "Height", "Height_value"]
    kinds = {name: frame[name].dtype.kind for name in ("rank", "Height_value", "Opened_date")}
    assert kinds == {"rank": "i", "Height_value": "f", "Opened_date": "M"}
    assert frame["Height_value"].sum() == 828 + 679 + 632 + 601
    assert frame["Opened_date"].dt.year.dropna().tolist() == [2010, 2023]
    assert (frame["name"][1], frame["name_2"][1]) == ("Merdeka 118", "Menara")
    assert set(frame["list_url"]) == {ranked.url}


def test_a_list_without_items_has_its_columns():
    frame = RankedList.from_dict(record([])).to_pandas()
    assert (len(frame), list(frame.columns[:2])) == (0, ["rank", "name"])


def test_the_lack_of_pandas_is_explained(monkeypatch):
    monkeypatch.setattr("topkcrawl.extras.find_spec", lambda name: None)
    with pytest.raises(ImportError, match=r'pip install ".\[pandas\]"'):
        RankedList.from_dict(record(["Oak"])).to_pandas()


def test_text_from_a_page_stays_text():
    markup = '<img src=x onerror="go()"> & {{ 1 }}'
    ranked = RankedList.from_dict(record([markup, "Érable"], title=markup))
    ranked.items[0].url, ranked.items[1].url = "javascript:go()", 'https://example.com/"x'
    ranked.items[0].attributes[markup] = Cell(markup, markup)
    shown = Selector(ranked._repr_html_())
    assert not shown.css("img")
    assert shown.css("a::attr(href)").getall() == [ranked.url, ranked.items[1].url]
    assert shown.css("td").xpath("string()").getall() == ["1", markup, markup, "2", "Érable", ""]
    assert shown.css("th::text").getall() == ["Rank", "Name", markup]


def test_a_long_list_shows_its_start():
    html = RankedList.from_dict(record([f"Tree {n}" for n in range(1200)]))._repr_html_()
    assert len(Selector(html).css("tbody tr")) == 100
    assert "the first 100 of 1,200 items" in html


def test_records_of_any_release_are_read_back(towers):
    ranked = topkcrawl.extract(towers)
    assert RankedList.from_dict(ranked.to_dict() | {"of_a_later_release": 1}) == ranked
    export = ROOT / "tests/release/fixtures/17f138f/exports/lists.jsonl"
    released = export.read_bytes().splitlines()[0]
    assert RankedList.from_dict(json.loads(released)).to_pandas()["Price_value"][0] == 249
