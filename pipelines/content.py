"""Step 4: turn the best candidates into the records that are exported."""

from typing import Any, Self

from scrapy import signals
from scrapy.crawler import Crawler

from topkcrawl.crawl.compat import add_items_after
from topkcrawl.crawl.workers.steps import ParsedPage
from topkcrawl.errors import NoList
from topkcrawl.items import PageItem

from .stage import Stage


class ContentProcessor(Stage):
    """Returns the main list. The page's other lists follow it through the later stages."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        stage = super().from_crawler(crawler)

        def connect() -> None:
            add_items_after(crawler, stage, _other_lists)

        crawler.signals.connect(connect, signals.spider_opened, weak=False)
        return stage

    async def step(self, item: PageItem) -> dict[str, Any]:
        candidates = set(item.candidates)
        if not (kept := [ranked for ranked in item.ranking if ranked.candidate in candidates]):
            raise NoList("no_candidates")
        lists = await self.extractor.run(ParsedPage.content, item.source, kept)
        main, *item.reading.others = (ranked.to_dict() for ranked in lists)
        item.reading.source = item.source
        self.extractor.readings[item.source.url] = item.reading
        return main


def _other_lists(item: Any) -> list[dict[str, Any]]:
    return item.reading.others if isinstance(item, PageItem) else []
