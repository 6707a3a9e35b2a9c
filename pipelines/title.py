"""Step 1: read k, concept, criterion, time and location from the page's titles."""

from topkcrawl.items import PageItem

from .stage import Stage


class TitleClassifier(Stage):
    async def step(self, item: PageItem) -> PageItem:
        item.title = await self.extractor.title(item.source)
        return item
