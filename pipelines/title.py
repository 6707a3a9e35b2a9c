"""Step 1: read k, concept, criterion, time and location from the page's titles."""

from topkcrawl.crawl.workers.pool import PageItem
from topkcrawl.extraction import Extraction

from .stage import Stage


class TitleClassifier(Stage):
    async def step(self, page: PageItem) -> PageItem:
        await page.take(Extraction.recognise_title)
        return page
