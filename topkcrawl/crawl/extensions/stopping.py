"""Stops a crawl soon: pages under way are finished, and those that wait their turn go back."""

import asyncio
import logging
from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.utils.asyncio import create_looping_call
from scrapy.utils.defer import deferred_from_coro

logger = logging.getLogger(__name__)

INTERRUPTED = "shutdown"  # Scrapy's word for Ctrl-C and SIGTERM
FAULT = "write_failed"
LOOK_SECONDS = 0.2


class Stopping:
    """Scrapy would first fetch all that a host's delay or Retry-After is holding back."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.is_stopping = False
        self.watch = create_looping_call(self._look)  # no signal tells of a stop

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not crawler.spider or crawler.spider.name != "topk":  # a bot awaits its own requests
            raise NotConfigured
        stopping = cls(crawler)
        crawler.signals.connect(stopping.engine_started, signals.engine_started)
        crawler.signals.connect(stopping.spider_closed, signals.spider_closed)
        return stopping

    def engine_started(self) -> None:
        self.watch.start(LOOK_SECONDS, now=False)

    def spider_closed(self) -> None:
        if self.watch.running:
            self.watch.stop()

    def _look(self) -> None:
        if not self.is_stopping and not self.crawler.crawling:
            self.is_stopping = True
            logger.warning("Stopping after the pages under way. Ctrl-C again stops at once.")
        if self.is_stopping:
            self._put_back()

    def _put_back(self) -> None:
        for slot in list(self.crawler.engine.downloader.slots.values()):
            # One with no callback, as for robots.txt, is being waited for.
            for request, answer in [entry for entry in slot.queue if entry[0].callback]:
                slot.queue.remove((request, answer))
                # As with a redirect, the engine schedules a request that it gets for an answer.
                answer.callback(request.replace(dont_filter=True))  # type: ignore[arg-type]


def stop_for_fault(crawler: Crawler, reason: str = FAULT) -> None:
    async def stop() -> None:
        while crawler.crawling and not crawler.engine.running:  # it is still starting
            await asyncio.sleep(0.01)
        if crawler.crawling and crawler.engine.spider:
            await crawler.engine.close_spider_async(reason=reason)

    stopping = crawler.get_extension(Stopping)
    if stopping and not stopping.is_stopping:
        stopping.is_stopping = True
        deferred_from_coro(stop())
