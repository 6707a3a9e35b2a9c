"""Stops a crawl soon: pages under way are finished, and those that wait their turn go back."""

import asyncio
import logging
from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.utils.asyncio import create_looping_call
from scrapy.utils.defer import deferred_from_coro

from topkcrawl.crawl import compat

logger = logging.getLogger(__name__)

INTERRUPTED = "shutdown"  # Scrapy's word for Ctrl-C and SIGTERM
FAULT = "write_failed"
POLL_SECONDS = 0.2
START_POLL_SECONDS = 0.01


class Stopping:
    """Scrapy would first fetch all that a host's delay or Retry-After is holding back."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.is_stopping = False
        self.poll = create_looping_call(self._poll)  # no signal tells of a stop

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not crawler.spider or crawler.spider.name != "topk":  # a bot awaits its own requests
            raise NotConfigured
        stopping = cls(crawler)
        crawler.signals.connect(stopping.engine_started, signals.engine_started)
        crawler.signals.connect(stopping.spider_closed, signals.spider_closed)
        return stopping

    def engine_started(self) -> None:
        self.poll.start(POLL_SECONDS, now=False)

    def spider_closed(self) -> None:
        if self.poll.running:
            self.poll.stop()

    def _poll(self) -> None:
        if not self.is_stopping and not compat.is_crawling(self.crawler):
            self.is_stopping = True
            logger.warning("Stopping after the pages under way. Ctrl-C again stops at once.")
        if self.is_stopping:
            compat.reschedule_waiting(self.crawler)


def stop_for_fault(crawler: Crawler, reason: str = FAULT) -> None:
    async def stop() -> None:
        while compat.is_starting(crawler):
            await asyncio.sleep(START_POLL_SECONDS)
        await compat.close_spider(crawler, reason)

    stopping = crawler.get_extension(Stopping)
    if stopping and not stopping.is_stopping:
        stopping.is_stopping = True
        deferred_from_coro(stop())
