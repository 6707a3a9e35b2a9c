import asyncio

import pytest
from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem
from scrapy.statscollectors import MemoryStatsCollector

from tests.mockserver.pages import list_page
from topkcrawl.crawl.tally import SKIPPED, Tally
from topkcrawl.extraction import Options
from topkcrawl.page.source import Source
from topkcrawl.pipelines.ranking import Ranker
from topkcrawl.workers.pool import PageItem, Workers


def test_a_title_with_no_list_below_it_is_dropped_quietly(site, crawl):
    site.pages = {"/": list_page(names=[])}
    result = crawl(site.url())
    assert (result.status, result.records) == (0, [])
    assert sum(result.counts("skipped").values()) == result.stats["item_dropped_count"] == 1
    assert "WARNING" not in result.stderr


def test_a_fault_in_a_step_costs_one_page(caplog):
    async def rank_before_picking():
        workers = Workers(1)
        try:
            page = PageItem(Source("http://a.test/", list_page()), Options(), workers)
            await Ranker(tally).process_item(page)
        finally:
            await workers.close()

    tally = Tally(MemoryStatsCollector(Crawler(Spider)))
    with pytest.raises(DropItem):
        asyncio.run(rank_before_picking())
    assert tally.by_reason(SKIPPED) == {"error": 1}
    assert "Could not read http://a.test/: AttributeError(" in caplog.text
