"""Stops a crawl soon: pages under way are finished, and waiting ones go back to the scheduler."""

import asyncio
import logging

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.utils.asyncio import create_looping_call
from scrapy.utils.defer import deferred_from_coro

from topkcrawl.config import Config
from topkcrawl.crawl import compat
from topkcrawl.crawl.component import Component
from topkcrawl.crawl.stats import CrawlStats
from topkcrawl.errors import cause
from topkcrawl.exporters.terminal import abandon_standard_output

logger = logging.getLogger(__name__)

INTERRUPTED = "shutdown"  # Scrapy's word for Ctrl-C and SIGTERM
POLL_SECONDS = 0.2
START_POLL_SECONDS = 0.01


class Stopping(Component):
    """Empties the download slots at a stop. Scrapy would fetch all that a delay holds back."""

    def __init__(self, crawler: Crawler) -> None:
        if not crawler.spider or crawler.spider.name != "topk":  # a bot awaits its own requests
            raise NotConfigured
        super().__init__(crawler)
        self.is_stopping = False
        self.poll = create_looping_call(self._poll)  # no signal tells of a stop

    def engine_started(self) -> None:
        self.poll.start(POLL_SECONDS, now=False)

    def spider_closed(self) -> None:
        if self.poll.running:
            self.poll.stop()

    def _poll(self) -> None:
        if not self.is_stopping and not self.crawler.crawling:
            self.is_stopping = True
            logger.warning("Stopping after the pages under way. Ctrl-C again stops at once.")
        if self.is_stopping:
            compat.reschedule_waiting(self.crawler)


def stop_for_fault(crawler: Crawler, reason: str = "write_failed") -> None:
    """Close the spider with that reason, as soon as the engine has started."""

    async def stop() -> None:
        while crawler.crawling and not crawler.engine.running:
            await asyncio.sleep(START_POLL_SECONDS)
        if crawler.crawling and crawler.engine.spider:
            await crawler.engine.close_spider_async(reason=reason)

    stopping = crawler.get_extension(Stopping)
    if stopping and not stopping.is_stopping:
        stopping.is_stopping = True
        deferred_from_coro(stop())


def fail_output(crawler: Crawler, error: Exception, *, is_stdout: bool, is_last: bool) -> None:
    """Report that an output failed. If it was the last, and there is no store, stop the crawl."""
    if is_stdout:
        abandon_standard_output()
    if is_stdout and isinstance(error, BrokenPipeError):  # as after `| head`
        stop_for_fault(crawler, "output_closed")
        return
    CrawlStats(crawler.stats).fail(f"could not write the lists: {cause(error)}")
    if is_last and not Config.from_settings(crawler.settings).database_url:
        stop_for_fault(crawler)
