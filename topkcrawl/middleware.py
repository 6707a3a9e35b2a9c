"""List extraction for a spider in another Scrapy project."""

from collections.abc import AsyncIterator
from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.settings import BaseSettings
from scrapy.utils.asyncio import run_in_thread

from topkcrawl.config import Config
from topkcrawl.crawl.checks import check_settings
from topkcrawl.crawl.stats import PAGES, CrawlStats
from topkcrawl.extraction.options import Options
from topkcrawl.extraction.steps import extract_lists
from topkcrawl.sources.documents import read_response

__all__ = ["ListMiddleware", "ListRecord"]

LISTS = "topk/lists"
OPT_OUT = "dont_extract_list"


class ListRecord(dict[str, Any]):
    """A list's record. Its class lets pipelines and feeds tell it from the spider's own items."""


class ListMiddleware:
    """A spider middleware. After what a callback yields, it yields the lists on that page."""

    def __init__(self, options: Options, max_size: int, stats: CrawlStats) -> None:
        self.options, self.max_size, self.stats = options, max_size, stats

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        given = crawler.settings
        ours = BaseSettings({name: given[name] for name in Config.names() if name in given})
        check_settings(ours)
        options = Options.from_config(Config.from_settings(ours))
        return cls(options, given.getint("DOWNLOAD_MAXSIZE"), CrawlStats(crawler.stats))

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        async for output in result:
            yield output
        if not 200 <= response.status < 300 or response.meta.get(OPT_OUT):
            return
        self.stats.collector.inc_value(PAGES)
        try:
            # In a thread, so that another project's crawl starts no processes.
            records = await run_in_thread(self._extract, response)
        except Exception as error:
            self.stats.skip_after(response.url, error)
        else:
            self.stats.collector.inc_value(LISTS, len(records))
            for record in records:
                yield record

    def _extract(self, response: Response) -> list[ListRecord]:
        source = read_response(response, self.max_size).source
        return [ListRecord(ranked.to_dict()) for ranked in extract_lists(source, self.options)]
