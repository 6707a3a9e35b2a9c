import pytest
from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem
from scrapy.statscollectors import MemoryStatsCollector

from tests.mockserver.pages import list_page
from topkcrawl.crawl.tally import SKIPPED, Tally
from topkcrawl.extraction import Extraction, Options
from topkcrawl.page.source import Source
from topkcrawl.pipelines.ranking import Ranker


def test_a_title_with_no_list_below_it_is_dropped_quietly(site, crawl):
    site.pages = {"/": list_page(names=[])}
    result = crawl(site.url())
    assert (result.status, result.records) == (0, [])
    assert sum(result.counts("skipped").values()) == result.stats["item_dropped_count"] == 1
    assert "WARNING" not in result.stderr


def test_a_fault_in_a_step_costs_one_page(caplog):
    class Faulty(Extraction):
        def rank_candidates(self):
            raise IndexError("a bug")

    tally = Tally(MemoryStatsCollector(Crawler(Spider)))
    with pytest.raises(DropItem):
        Ranker(tally).process_item(Faulty(Source("http://a.test/", list_page()), Options()))
    assert tally.by_reason(SKIPPED) == {"error": 1}
    assert "Could not read http://a.test/: IndexError('a bug')" in caplog.text
