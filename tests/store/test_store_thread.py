import asyncio
from unittest.mock import MagicMock, Mock

import pytest
from django.db import OperationalError
from scrapy.crawler import Crawler
from scrapy.spiders import Spider
from scrapy.statscollectors import MemoryStatsCollector

from topkcrawl.crawl import backlog, store_thread
from topkcrawl.crawl.recorder import NO_LIST, Recorder
from topkcrawl.crawl.revalidation import Revalidation
from topkcrawl.crawl.store_thread import StoreDown, StoreThread
from topkcrawl.crawl.tally import Tally


@pytest.fixture
def crawler(store):
    crawler = Crawler(Spider, {"TOPK_DATABASE_URL": store})
    crawler.stats, crawler.extensions = MemoryStatsCollector(crawler), Mock(middlewares=[])
    return crawler


def test_a_crawl_opens_its_store_once(crawler):
    assert Recorder.from_crawler(crawler).store is Revalidation.from_crawler(crawler).store


def test_a_store_that_is_slow_to_fail_is_not_asked_again_at_once(crawler, monkeypatch):
    now = [0]
    monkeypatch.setattr(store_thread, "monotonic", lambda: now[0])

    def time_out():
        now[0] += 10
        raise OperationalError("timeout")

    store = StoreThread.of(crawler)
    for _ in range(3):
        with pytest.raises(StoreDown, match="timeout"):
            asyncio.run(store.call(time_out))
    assert now == [20]
    now[0] += 60
    assert asyncio.run(store.call(int)) == 0


def test_the_backlog_is_bounded_and_one_bad_list_holds_up_no_other(crawler, monkeypatch):
    monkeypatch.setattr(backlog, "MAX_WAITING", 3)
    waiting = backlog.Backlog(tally := Tally(crawler.stats), StoreThread.of(crawler))

    async def outage():
        waiting.save_record = Mock(side_effect=OperationalError("down"))
        for name in "abcd":
            await waiting.add({"id": name})
        waiting.save_record = Mock(side_effect=[Mock(pk=2), KeyError("url"), Mock(pk=4)])
        await waiting.close()

    asyncio.run(outage())
    assert (waiting.saved, waiting.lost) == ({2, 4}, {"a", "c"})
    assert tally.losses == {"the store": (2, "down")}


def test_a_list_that_an_earlier_run_of_the_job_found_is_not_marked_stale(crawler):
    job = MagicMock(journal=MagicMock(earlier={"found"}))
    recorder = Recorder(Tally(crawler.stats), StoreThread.of(crawler), job)
    recorder.staleness = Mock()
    recorder.failures = dict.fromkeys(["found", "gone"], NO_LIST)
    asyncio.run(recorder.spider_closed("finished"))
    assert recorder.staleness.mark_failures.call_args.args[0] == {"gone": NO_LIST}
