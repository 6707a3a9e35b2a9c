"""Step 2: find the groups of similar nodes that could be the list."""

from topkcrawl.extraction import Extraction
from topkcrawl.workers.pool import PageItem

from .stage import Stage


class CandidatePicker(Stage):
    async def step(self, page: PageItem) -> PageItem:
        await page.take(Extraction.pick_candidates)
        return page
