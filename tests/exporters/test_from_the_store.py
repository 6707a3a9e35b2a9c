"""Exports that need a store: by query, with history, and with entities from a run itself."""

import csv
import io

import pytest

from tests.helpers.records import record
from tests.store.records import save_record

PAGE = "<title>Top 3 Trees</title><h1>Top 3 Trees</h1><ol><li>Oak<li>Elm<li>Ash</ol>"


@pytest.fixture
def export(store, run):
    schema = [{"name": "Price", "type": "money", "role": "price"}]
    for day, price in enumerate(("$5", "$4"), 1):
        save_record(record(["Oak", "Elm"], day=day, prices={"Oak": price}) | {"schema": schema})
    save_record(record(["Yew"], url="https://other.test/"))
    save_record(
        record(["Rose"], url="https://example.com/2", title="Best Shrubs", concept="Shrubs")
    )
    return lambda *arguments: run(
        "topkcrawl", "export", *arguments, env={"TOPK_DATABASE_URL": store}
    )


def test_a_query_chooses_the_lists_and_history_has_their_prices(export):
    printed = export("--query", "trees", "--site", "example.com", "--history").stdout
    rows = csv.DictReader(io.StringIO(printed))
    assert [(row["name"], row["role_price_value"]) for row in rows] == [
        *[("Oak", "5"), ("Elm", ""), ("Oak", "4"), ("Elm", "")]
    ]


def test_a_query_gives_whole_lists_or_fails(export):
    assert sorted(len(each["items"]) for each in export("--query", "top 1 trees").printed) == [1, 2]
    assert "no lists match" in export("--query", "submarines").error


@pytest.mark.slow
@pytest.mark.parametrize("command", ["crawl", "extract"])
def test_a_run_with_a_store_writes_its_entities(command, crawl, run, site, tmp_path):
    env = {"TOPK_DATABASE_URL": "sqlite:///lists.db"}
    site.pages["/"] = PAGE
    (tmp_path / "page.html").write_text(PAGE)
    if command == "crawl":
        (written,) = crawl(site.url(), env=env).records
    else:
        (written,) = run("topkcrawl", "extract", "page.html", env=env).printed
    (stored,) = run("topkcrawl", "export", env=env).printed
    assert written["items"] == stored["items"] and all(item["entity"] for item in stored["items"])
