"""What the four stages share: a page that fails a step is counted and dropped quietly."""

from abc import ABC, abstractmethod
from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from topkcrawl.crawl.tally import Tally
from topkcrawl.extraction import NoList
from topkcrawl.workers.pool import PageItem


class Stage(ABC):
    def __init__(self, tally: Tally) -> None:
        self.tally = tally

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(Tally(crawler.stats))

    @abstractmethod
    async def step(self, page: PageItem) -> PageItem | dict[str, Any]:
        """Do this stage's work, and return the item for the next."""

    async def process_item(self, item: PageItem) -> PageItem | dict[str, Any]:
        try:
            return await self.step(item)
        except NoList as no_list:
            self.tally.skip(item.source.url, no_list.reason)
            raise DropItem(no_list.reason, log_level="DEBUG") from None
        except Exception as error:
            self.tally.skip_after_error(item.source.url, error)
            raise DropItem("error", log_level="DEBUG") from None
