"""Step 2: find the groups of similar nodes that could be the list."""

from topkcrawl.crawl.workers.steps import ParsedPage
from topkcrawl.items import PageItem

from .stage import Stage


class CandidatePicker(Stage):
    async def step(self, item: PageItem) -> PageItem:
        item.candidates = await self.extractor.run(ParsedPage.candidates, item.source)
        return item
