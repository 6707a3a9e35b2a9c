"""Writes each page that a crawl skips to TOPK_SKIPPED, with its best guess."""

from contextlib import suppress
from typing import Any

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from topkcrawl.crawl.component import Component
from topkcrawl.crawl.skips import WORTH_A_GUESS, Skip, SkipLog, best_guess
from topkcrawl.errors import NoList
from topkcrawl.items import Source

page_skipped = object()  # a signal


async def announce_skip(crawler: Crawler, url: str, reason: str, source: Source | None) -> None:
    """Sends `page_skipped`, and waits for its receivers, so that pages cannot pile up for them."""
    await crawler.signals.send_catch_log_async(page_skipped, url=url, reason=reason, source=source)


class SkipLogger(Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if not self.config.skipped:
            raise NotConfigured
        self.log = SkipLog(self.config.skipped)
        crawler.signals.connect(self._write, page_skipped)

    async def _write(self, url: str, reason: str, source: Source | None) -> None:
        spider: Any = self.crawler.spider
        guess = None
        try:
            if source and reason in WORTH_A_GUESS:
                with suppress(NoList):  # the page passed a worker's caps
                    guess = await spider.pool.call(best_guess, source, spider.extractor.options)
        finally:
            self.log.write(Skip(url, reason, guess))
