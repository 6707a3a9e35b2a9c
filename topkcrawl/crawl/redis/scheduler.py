"""A scheduler for one run of a shared crawl, which leases its requests from Redis."""

from collections import deque
from datetime import UTC, datetime, timedelta
from time import monotonic
from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.dupefilters import RFPDupeFilter
from scrapy.utils.asyncio import create_looping_call
from scrapy_redis.scheduler import Scheduler

from topkcrawl.config import Config
from topkcrawl.crawl import compat
from topkcrawl.crawl.extensions.stopping import Stopping
from topkcrawl.crawl.redis import SHARED_PROGRESS, SharedProgress
from topkcrawl.crawl.redis.leases import LEASE, shared_state
from topkcrawl.crawl.redis.queue import LeasingQueue
from topkcrawl.crawl.redis.run import SharedRun, crawl_key
from topkcrawl.crawl.redis.storing import StoreSync
from topkcrawl.crawl.redis.turns import Turns
from topkcrawl.crawl.stats import LOST_STARTS, PAGES, CrawlStats
from topkcrawl.extraction.options import Options

POLL_SECONDS = 0.2


class SharedScheduler(Scheduler):  # type: ignore[misc]
    def __init__(self, crawler: Crawler, run: SharedRun) -> None:
        # This filter only spares Redis the links that every page of a site repeats.
        self.dupefilter = RFPDupeFilter.from_crawler(crawler)
        super().__init__(run.server, dupefilter=self.dupefilter)
        self.crawler, self.run = crawler, run
        self.crawl_stats = CrawlStats(crawler.stats)  # the base class has a `stats` of its own
        self.queue = LeasingQueue(crawler, run)
        self.follow_ups: deque[Request] = deque()
        self.can_crawl = False  # a spider that lacks its browser yields no start page
        self.poll = create_looping_call(self._poll)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        config, spider = Config.from_settings(crawler.settings), vars(crawler.spider)
        assert config.redis_url
        key = crawl_key(spider["arguments"], spider.get("_run"))
        run = SharedRun(config.redis_url, key, config.redis_lease, CrawlStats(crawler.stats).fail)
        return cls(crawler, run)

    def open(self, spider: Any) -> None:
        self.spider = spider  # the base class's `open` can only build a queue from its key
        spider.state.update(shared_state())
        self.engine = compat.EngineSlot(self.crawler)
        turns = Turns(self.crawler, self.run, self.engine.is_closing)
        compat.before_each_download(self.crawler, turns.await_turn)
        self.is_scheduled = hasattr(spider, "_run")
        options = Options.from_config(Config.from_settings(self.crawler.settings))
        age = self.run.join(options.digests(), is_once=self.is_scheduled)
        self.store = StoreSync(self.crawler, self.run, datetime.now(UTC) - timedelta(seconds=age))
        self.poll.start(POLL_SECONDS, now=False)

    def close(self, reason: str) -> None:
        if self.poll.running:
            self.poll.stop()
        self._settle()
        self.store.keep_others_lists_fresh()
        # A crawl that has reached a limit is as done as its user wants it.
        is_final = reason.startswith(("closespider_", "output_closed")) or self.is_scheduled
        others = self.run.leave(has_failed=bool(self.crawl_stats.error), is_final=is_final)
        self._update_stats(is_last=not others)

    def enqueue_request(self, request: Request) -> bool:
        self.can_crawl = True
        if not (lease := self.queue.leases.get(request.meta.get(LEASE, 0))):
            return bool(super().enqueue_request(request))
        if not request.dont_filter and lease.mark(self.queue.fingerprint(request), "") is not None:
            self.dupefilter.log(request, self.spider)
            return False
        self.follow_ups.append(request)
        return True

    def next_request(self) -> Request | None:
        self._settle()
        if self.follow_ups:
            return self.follow_ups.popleft()
        return super().next_request() if self._takes_part() and not self.store.is_behind() else None

    def has_pending_requests(self) -> bool:
        """Whether the crawl goes on. Any page that another worker holds may yet come back."""
        self._settle()
        if self._takes_part():
            self.run.ask("finish_if_done")
        if self.follow_ups or self._takes_part():
            return True
        if self.run.pages and not self.crawl_stats.count(PAGES):  # others did fetch a start page
            self.crawl_stats.collector.set_value(LOST_STARTS, 0)
        return False

    def _takes_part(self) -> bool:
        return self.can_crawl and not (self.run.is_over or self.crawl_stats.error)

    def _poll(self) -> None:
        self.run.polled_at = monotonic()
        self.store.catch_up()
        self._settle()
        self._update_stats()
        if not self.engine.is_closing():
            self.engine.ask_scheduler_again()
        elif stopping := self.crawler.get_extension(Stopping):
            # At a limit too: with every worker awaiting its turns, the rest would take long.
            stopping.is_stopping = True

    def _settle(self) -> None:
        """End the leases of the pages that the engine is done with, whose lists are saved."""
        self.queue.send()
        under_way = (*self.engine.requests_in_progress(), *self.follow_ups)
        done = self.queue.leases.keys() - {request.meta.get(LEASE) for request in under_way}
        # After an error a list may be missing, and so the page is for another worker.
        if done and not (self.crawl_stats.error or self.store.is_behind()):
            self.queue.settle(done)

    def _update_stats(self, *, is_last: bool = False) -> None:
        run, collector = self.run, self.crawl_stats.collector
        collector.set_value(
            "scheduler/enqueued", self.crawl_stats.count("scheduler/dequeued") + len(self)
        )
        has_ended = run.is_lost or (bool(run.name) and (run.is_over or is_last))
        began = self.store.began.timestamp()
        progress = SharedProgress(run.pages, run.lists, has_ended, began, run.is_resumed)
        collector.set_value(SHARED_PROGRESS, progress)
