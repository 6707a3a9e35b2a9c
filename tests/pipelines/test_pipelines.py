import asyncio
import json
import pickle
import shlex
from collections import Counter

import pytest
from itemadapter import ItemAdapter, is_item
from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem
from scrapy.statscollectors import MemoryStatsCollector
from scrapy.utils.misc import load_object

from tests.docs.examples import blocks
from tests.helpers import ROOT
from tests.helpers.inline import InlinePool
from tests.mockserver.paged import CITIES, COUNTED, entries, page, series
from topkcrawl import extract
from topkcrawl.crawl.paging.paginator import Paginator
from topkcrawl.crawl.paging.partial import PartialList
from topkcrawl.crawl.paging.reader import LIKELY_LISTS_ONLY, ListReader
from topkcrawl.crawl.stages import may_remove_candidates
from topkcrawl.crawl.stats import SKIPPED, CrawlStats
from topkcrawl.crawl.workers.extractor import Extractor
from topkcrawl.extraction import candidate_sets, gate
from topkcrawl.extraction.options import Options
from topkcrawl.items import Candidate, PageItem, Source
from topkcrawl.settings import ITEM_PIPELINES
from topkcrawl.sources.documents import FetchedPage

URL = "http://a.test/cities"
WHOLE = page(entries(range(1, 13)))


class Stages:
    """Ours, in this process."""

    def __init__(self, options=None):
        self.extractor = Extractor(InlinePool(), options or Options())
        self.stats = CrawlStats(MemoryStatsCollector(Crawler(Spider)))
        self.stages = [load_object(path)(self.extractor, self.stats) for path in ITEM_PIPELINES]

    def run(self, item, first=1, last=4):
        for stage in self.stages[first - 1 : last]:
            item = asyncio.run(stage.process_item(item))
        return item

    def reader(self, mode, render=None):
        return ListReader(Paginator({}, self.extractor, 10, None), mode, render)


def names(record):
    return [item["name"] for item in record["items"]]


def test_the_documented_stages_drop_a_page_and_remove_a_candidate(site, crawl, tmp_path):
    (code,) = blocks("docs/guide/python.md", "python mystages.py")
    (command,) = blocks("docs/guide/python.md", "sh")
    faulty = """
class Faulty:
    def process_item(self, item):
        return None if item.source.url.endswith("faulty") else item
"""
    (tmp_path / "mystages.py").write_text(code + faulty)
    stages = json.loads(shlex.split(command)[-1].removeprefix("ITEM_PIPELINES="))
    advertised = WHOLE.replace("</a></h2>", " Sponsored</a></h2>")
    assert "Sponsored" in extract(advertised).items[0].name
    site.pages = {
        "/cities": WHOLE,
        "/towns": WHOLE.replace("Cities", "Towns"),
        "/adverts": advertised,
        "/empty": f"<title>{COUNTED}</title>",
        "/faulty": WHOLE,
    }
    result = crawl(
        ",".join(map(site.url, site.pages)),
        depth=0,
        ITEM_PIPELINES=json.dumps(stages | {"mystages.Faulty": 350}),
        LOG_FILE=tmp_path / "log",
        env={"PYTHONPATH": f"{ROOT}:."},
    )
    found = {record["url"].removeprefix(site.root): names(record) for record in result.records}
    assert found.pop("/cities") == CITIES
    assert "Sponsored" not in str(found.pop("/adverts", ""))
    assert not found
    skipped = result.counts("skipped")
    assert (skipped["dropped"], skipped["pipeline_error"], skipped["no_candidates"]) == (1, 1, 1)
    log = (tmp_path / "log").read_text()
    assert "1 dropped" in log
    assert "the stage before ContentProcessor must return its item" in log
    assert "WARNING" not in log


def test_each_stage_fills_its_field_with_values_that_can_travel():
    stages, item = Stages(), PageItem(Source(URL, WHOLE))
    for number in (1, 2, 3):
        item = pickle.loads(pickle.dumps(stages.run(item, number, number)))
        assert is_item(item)
        filled = [name for name, value in ItemAdapter(item).asdict().items() if value]
        assert filled[:-1] == ["source", "title", "candidates", "ranking"][: number + 1]
    assert (item.title.k, item.title.concept) == (12, "Cities")
    best = item.ranking[0]
    assert (list(best.candidate.names), best.candidate.count) == (CITIES, 12)
    assert best.candidate.origins
    expected = extract(WHOLE, URL).to_dict() | {"fetched_at": item.source.fetched_at}
    assert stages.run(item, first=4) == expected
    assert expected["confidence"] == round(best.confidence, 3)


@pytest.mark.parametrize(("after", "field"), [(2, "candidates"), (3, "candidates"), (3, "ranking")])
def test_a_removed_candidate_is_not_the_list(after, field):
    def without_cities(stages):
        item = stages.run(PageItem(Source(URL, html)), last=after)
        values = getattr(item, field)
        values[:] = [v for v in values if "Trains" in getattr(v, "candidate", v).names]
        return stages.run(item, first=after + 1)

    html = WHOLE.replace("aside>", "div>")
    assert names(without_cities(Stages(Options(min_confidence=0, is_thorough=True))))[0] == "Trains"
    with pytest.raises(DropItem, match="low_confidence"):
        without_cities(Stages(Options(min_confidence=0.99, is_thorough=True)))


@pytest.mark.parametrize(("order", "is_thorough"), [(150, False), (250, True), (500, False)])
def test_a_stage_that_may_remove_candidates_is_offered_the_unlikely_ones(order, is_thorough):
    crawler = Crawler(Spider, {"ITEM_PIPELINES": ITEM_PIPELINES | {"mystages.Own": order}})
    assert may_remove_candidates(crawler) is is_thorough


def test_an_edited_source_is_read_afresh():
    stages = Stages()
    item = stages.run(PageItem(Source(URL, WHOLE)), last=3)
    item.source.html = WHOLE.replace("Prague", "Łódź")
    assert names(stages.run(item))[1] == "Łódź"


def test_a_fault_in_a_step_costs_one_page(caplog):
    stages = Stages()
    made_up = PageItem(Source(URL, WHOLE), candidates=[Candidate(0, ("Atlantis",), ())])
    with pytest.raises(DropItem):
        stages.run(made_up, first=3)
    assert stages.stats.by_reason(SKIPPED) == {"error": 1}
    assert f"Could not read {URL}: ValueError('a stage may remove" in caplog.text


def test_no_step_is_repeated_for_the_same_pages_of_a_list(monkeypatch):
    calls = Counter()

    def count(module, name):
        function = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *a, **k: calls.update([name]) or function(*a, **k))

    count(gate, "recognise")
    count(candidate_sets, "candidates_in")
    count(candidate_sets, "describe")
    gate._recognise.cache_clear()
    # The third page is not needed, as a trial of the first two shows.
    first, second, third = (Source(f"{URL}?page={n}" if n > 1 else URL, "") for n in (1, 2, 3))
    pages = series([first.url, second.url, third.url], ranks=[*range(1, 13), *range(1, 7)])
    first.html, second.html, _ = pages.values()
    stages = Stages()
    reader = stages.reader("never")

    partial = asyncio.run(reader.begin(FetchedPage(None, first)))
    assert partial.url == second.url
    partial = PartialList.from_meta(partial.to_meta())
    assert asyncio.run(reader.continues(partial, FetchedPage(None, second)))
    item = PageItem(asyncio.run(reader.paginator.add_page(partial, second)))
    assert names(stages.run(item)) == CITIES
    # The two pages together are an obvious list, which is not described.
    assert calls == {"recognise": 1, "candidates_in": 2, "describe": 1}


@pytest.mark.parametrize(
    ("mode", "html", "loads_more"),
    [
        ("auto", WHOLE, True),
        ("auto", "<div id=app></div><script src=app.js></script>", True),
        ("always", page(entries([1, 2, 3]), title="About us"), False),
        (LIKELY_LISTS_ONLY, WHOLE, True),
    ],
    ids=["list", "shell", "always", "bots"],
)
def test_a_page_is_rendered_once(mode, html, loads_more):
    rendered, calls = Source(URL, WHOLE, rendered=True), []

    async def render(fetched, load_more):
        calls.append(load_more)
        fetched.source = rendered

    reader = Stages().reader(mode, render)
    assert asyncio.run(reader.begin(FetchedPage(None, Source(URL, html)))) is rendered
    assert calls == [loads_more]


def test_a_table_that_lacks_our_stages_is_pointed_out(site, crawl):
    site.pages["/"] = WHOLE
    result = crawl(site.url(), ITEM_PIPELINES='{"topkcrawl.pipelines.title.TitleClassifier": 100}')
    assert "ITEM_PIPELINES lacks topkcrawl.pipelines.candidates.CandidatePicker" in result.stderr
