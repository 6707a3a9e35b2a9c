"""Step 2: find the groups of similar nodes that could be the list."""

from dataclasses import replace
from typing import Self

from scrapy.crawler import Crawler

from topkcrawl.crawl.stages import may_remove_candidates
from topkcrawl.crawl.workers.steps import ParsedPage
from topkcrawl.items import PageItem

from .stage import Stage


class CandidatePicker(Stage):
    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        stage = super().from_crawler(crawler)
        if may_remove_candidates(crawler):  # so the unlikely ones may be needed after all
            stage.extractor.options = replace(stage.extractor.options, is_thorough=True)
        return stage

    async def step(self, item: PageItem) -> PageItem:
        item.candidates = await self.extractor.run(ParsedPage.candidates, item.source)
        return item
