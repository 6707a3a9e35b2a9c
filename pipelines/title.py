"""Step 1: read k, concept, criterion, time and location from the page's titles."""

from topkcrawl.crawl.workers.steps import ParsedPage
from topkcrawl.items import PageItem

from .stage import Stage


class TitleClassifier(Stage):
    async def step(self, item: PageItem) -> PageItem:
        item.title = await self.extractor.run(ParsedPage.title, item.source)
        return item
