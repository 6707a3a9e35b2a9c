"""Rankings that are served or saved as JSON."""

import json

import pytest
from scrapy.http import Response

from tests.mockserver import Reply
from tests.mockserver.paged import CITIES
from topkcrawl.errors import NoList
from topkcrawl.extraction.steps import extract_list
from topkcrawl.sources.documents import read_response

ROWS = [{"rank": n, "name": city, "score": 100 - n} for n, city in enumerate(CITIES, 1)]
UNRANKED = [{"name": city} for city in CITIES]
TITLE = "The 12 Best Cities </title> in Europe"


def read(name, body, declared="application/json"):
    response = Response(f"https://a.test/{name}", headers={"Content-Type": declared}, body=body)
    return extract_list(read_response(response).source)


@pytest.mark.parametrize("declared", ["application/json", "text/plain", "text/html"])
@pytest.mark.parametrize(
    ("name", "value", "title"),
    [
        ("api/v1/cities", ROWS[::-1], "cities"),
        ("", {"data": {"rows": ROWS}}, ""),
        ("top-12-cities.json", UNRANKED, "top 12 cities"),
        ("feed", {"feed": {"title": TITLE, "results": UNRANKED}}, TITLE),
    ],
)
def test_a_ranking_is_read(name, value, title, declared):
    ranked = read(name, json.dumps(value).encode(), declared)
    assert ([item.name for item in ranked.items], ranked.title) == (CITIES, title)
    assert ranked.complete


def test_one_page_of_an_api_is_not_complete():
    assert not read("chart", json.dumps({"total": 90, "results": ROWS}).encode()).complete


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (json.dumps(UNRANKED), "no_list_title"),
        ("7", "no_list_title"),
        (json.dumps(ROWS)[:-9], "broken_json"),
        ("[" * 100_000, "broken_json"),
    ],
    ids=range(4),
)
def test_other_json_gives_no_list(body, reason):
    with pytest.raises(NoList, match=reason):
        read("users", body.encode())


def test_urls_and_named_files_are_read_but_a_folders_are_not(site, run, tmp_path):
    site.pages["/chart"] = Reply(json.dumps(ROWS), "application/json")
    for encoding in ("utf-8-sig", "utf-16"):
        (tmp_path / f"{encoding}.json").write_text(json.dumps(ROWS, indent=1), encoding=encoding)
    records = run(
        "topkcrawl", "extract", site.url("/chart"), "utf-8-sig.json", "utf-16.json"
    ).printed
    assert [[item["name"] for item in record["items"]] for record in records] == [CITIES] * 3
    assert "holds no saved pages" in run("topkcrawl", "extract", ".").stderr
