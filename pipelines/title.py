"""Step 1: read k, concept, criterion, time and location from the page's titles."""

from topkcrawl.extraction import Extraction
from topkcrawl.workers.pool import PageItem

from .stage import Stage


class TitleClassifier(Stage):
    async def step(self, page: PageItem) -> PageItem:
        await page.take(Extraction.recognise_title)
        return page
