"""The base class of the four stages. A page that fails a step is counted and dropped quietly."""

from abc import ABC, abstractmethod
from typing import Any, Self

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from topkcrawl.crawl.extensions.skip_log import announce_skip
from topkcrawl.crawl.stats import SKIPPED, CrawlStats
from topkcrawl.crawl.workers.extractor import Extractor
from topkcrawl.items import PageItem


class Skipped(DropItem):
    """A drop by one of our stages, which has counted it under its reason."""


class Stage(ABC):
    def __init__(self, extractor: Extractor, stats: CrawlStats) -> None:
        self.extractor, self.stats = extractor, stats

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        # A function is connected once, however many stages ask.
        crawler.signals.connect(_count_drop, signals.item_dropped)
        crawler.signals.connect(_count_error, signals.item_error)
        return cls(crawler.spider.extractor, CrawlStats(crawler.stats))  # type: ignore[union-attr]

    @abstractmethod
    async def step(self, item: PageItem) -> PageItem | dict[str, Any]:
        """Do this stage's work, and return the item for the next."""

    async def process_item(self, item: PageItem) -> PageItem | dict[str, Any]:
        if not isinstance(item, PageItem):
            raise TypeError(f"the stage before {type(self).__name__} must return its item")
        try:
            return await self.step(item)
        except Exception as error:
            reason = self.stats.skip_after(item.source.url, error)
            raise Skipped(reason, log_level="DEBUG") from None


async def _count_drop(item: Any, exception: DropItem, spider: Spider) -> None:
    if not isinstance(exception, Skipped):
        spider.crawler.stats.inc_value(SKIPPED + "dropped")
    await _announce(item, str(exception) if isinstance(exception, Skipped) else "dropped", spider)


async def _count_error(item: Any, spider: Spider) -> None:
    spider.crawler.stats.inc_value(SKIPPED + "pipeline_error")
    await _announce(item, "pipeline_error", spider)


async def _announce(item: Any, reason: str, spider: Spider) -> None:
    source = item.source if isinstance(item, PageItem) else None  # else a page's other list
    await announce_skip(spider.crawler, source.url if source else item["url"], reason, source)
