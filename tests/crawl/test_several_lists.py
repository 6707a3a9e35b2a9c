"""A page with several lists, on each way from the page to an output."""

import json
from functools import partial

import pytest

import topkcrawl
from tests.helpers import ROOT
from tests.helpers.commands import QUICK, crawl_options
from tests.helpers.outputs import records_in
from tests.mockserver.pages import BEST, WORST, airlines_page
from topkcrawl.settings import ITEM_PIPELINES

BOTH = [(True, BEST), (False, WORST)]
STAGES = """
from scrapy.exceptions import DropItem

class Before:
    def process_item(self, item):
        assert item.title
        return item

class After:
    def process_item(self, item):
        if item["main"] and item["url"].endswith("dropped"):
            raise DropItem("unwanted")
        return item | {"seen": True}
"""


def lists(records):
    return [(record["main"], [item["name"] for item in record["items"]]) for record in records]


def test_each_list_passes_only_the_stages_after_ours(crawl, site, tmp_path):
    (tmp_path / "stages.py").write_text(STAGES)
    site.pages = {"/": airlines_page(), "/dropped": airlines_page()}
    result = crawl(
        f"{site.url()},{site.url('/dropped')}",
        ITEM_PIPELINES=json.dumps(ITEM_PIPELINES | {"stages.Before": 150, "stages.After": 500}),
        env={"PYTHONPATH": f"{ROOT}:."},
    )
    assert lists(each for each in result.records if each["url"] == site.url()) == BOTH
    assert len({each["id"] for each in result.records if each["seen"]}) == 3
    assert result.counts("skipped") == {"dropped": 1}


def test_a_job_gives_all_its_lists_again_to_a_replaced_file(crawl, site):
    site.pages = {"/": airlines_page()}
    assert lists(crawl(site.url(), JOBDIR="job").records) == BOTH
    assert lists(crawl(site.url(), JOBDIR="job").records) == BOTH


def test_a_saved_page_counts_once(run, tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.html").write_text(airlines_page())
    assert "2 files, 4 lists" in run("topkcrawl", "extract", tmp_path, "-o", "out.jsonl").stderr
    assert lists(records_in(tmp_path / "out.jsonl")) == BOTH * 2


@pytest.mark.usefixtures("isolated")
def test_fetch_gives_the_main_list_and_fetch_all_each(site):
    site.pages = {"/": airlines_page()}
    found = topkcrawl.fetch_all(site.url(), settings=QUICK)
    assert lists(each.to_dict() for each in found) == BOTH
    assert topkcrawl.fetch(site.url(), settings=QUICK).id == found[0].id
    assert [each.id for each in topkcrawl.extract_all(airlines_page(), site.url())] == [
        each.id for each in found
    ]


@pytest.mark.parametrize("cut", ["<h2>The 5 Worst", "<h3>3. Headwind"])
def test_a_list_on_the_next_page_is_read(crawl, site, cut):
    head = (page := airlines_page())[: page.index("<h2>")]
    first, second = page[: page.index(cut)], head + page[page.index(cut) :]
    site.pages = {"/": f'{first}<a rel=next href="/?page=2">Next page</a>', "/?page=2": second}
    assert lists(crawl(site.url(), depth=0).records) == BOTH


@pytest.mark.slow
def test_the_store_follows_each_list_and_a_rule_may_pick_any(run, site, tmp_path):
    env = {"TOPK_DATABASE_URL": f"sqlite:///{tmp_path / 'lists.db'}"}
    command = partial(run, "topkcrawl", env=env)
    extract = partial(command, "extract", site.url(), *crawl_options(**QUICK))
    site.pages = {"/": airlines_page()}
    assert "Stored 2 lists" in extract().stderr
    site.pages = {"/": airlines_page(Best=BEST, Worst=(worst := [*WORST[:4], "Kite Hop"]))}
    extract()
    changes = command("changes", "--json", "--url", site.url()).printed
    assert {(each["name"], each["section"]) for each in changes} == {
        (name, "The 5 Worst Airlines") for name in ("Kite Hop", "Jolt Air")
    }
    assert lists(command("search", "worst airlines", "--json").printed) == [(False, worst)]
    assert lists(command("search", "best airlines", "--json").printed) == [(True, BEST)]

    assert lists(extract("--pick", "2", "--save").printed) == [(True, worst)]
    assert lists(extract().printed) == lists(kept := command("export").printed) == [(True, worst)]
    assert (kept[0]["section"], kept[0]["criterion"]) == ("The 5 Worst Airlines", "Worst")
    assert len(command("changes", "--json").printed) == len(changes)
