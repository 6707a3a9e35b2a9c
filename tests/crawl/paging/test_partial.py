"""TOPK_PARTIAL, wherever lists are read."""

import json
from pathlib import Path

import pytest

from tests.crawl.archives.warcs import packed, response
from tests.mockserver.paged import CITIES, UNCOUNTED, entries, page, rows, series

PART = page(entries(range(7, 13)))
ADVICE = "Withheld: 1 incomplete list; set TOPK_PARTIAL=1"
ON = {"TOPK_PARTIAL": "1"}


def assert_is_the_part(records):
    (record,) = records
    assert [item["stated_rank"] for item in record["items"]] == list(range(7, 13))
    assert record["complete"] is False


@pytest.mark.slow
def test_a_crawl_names_the_setting_and_then_stores_the_part(site, crawl, run, tmp_path):
    site.pages["/"] = PART
    without = crawl(site.url())
    assert ADVICE in without.stderr and not without.records
    store = {"TOPK_DATABASE_URL": f"sqlite:///{tmp_path / 'store.db'}"}
    result = crawl(site.url(), env=store, **ON)
    assert "Withheld" not in result.stderr
    assert_is_the_part(result.records)
    assert_is_the_part(run("topkcrawl", "export", env=store).printed)


@pytest.mark.parametrize("name", ["a.html", "a.warc.gz"])
def test_saved_pages_and_archives(run, tmp_path, name):
    archive = packed(response("https://example.com/", PART))
    (tmp_path / name).write_bytes(archive if name.endswith("gz") else PART.encode())
    assert ADVICE in run("topkcrawl", "extract", name).stderr
    assert_is_the_part(run("topkcrawl", "extract", name, env=ON).printed)


@pytest.mark.slow
def test_a_schedule_keeps_the_setting(run, site):
    site.pages["/"] = PART
    options = ("-a", f"start={site.url()}", "-s", "TOPK_RENDER=never", "-s", "TOPK_PARTIAL=1")
    run("topkcrawl", "schedule", "add", "part", "--every", "1d", *options)
    run("topkcrawl", "schedule", "run", "part")
    last = run("topkcrawl", "schedule", "list", "--json").printed[0]["last_run"]
    assert_is_the_part([json.loads(Path(last["output"]).read_bytes())])


def test_a_crawl_follows_a_select_to_the_whole_list(site, crawl):
    def pager(paths, at):
        options = "".join(f"<option{' selected' * (n == at)}>{n + 1}" for n in range(len(paths)))
        counter = f"<p>Showing {4 * at + 1}-{4 * at + 4} of 12</p><p>Page {at + 1} of 3</p>"
        return f"{counter}<form><select name=page>{options}</select></form>"

    site.pages = series([f"/chart?page={n}" for n in (1, 2, 3)], pager, UNCOUNTED, markup=rows)
    (record,) = crawl(site.url("/chart?page=2"), **ON).records
    assert ([item["name"] for item in record["items"]], record["complete"]) == (CITIES, True)
