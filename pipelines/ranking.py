"""Step 3: choose one candidate, or none."""

from topkcrawl.extraction import Extraction
from topkcrawl.workers.pool import PageItem

from .stage import Stage


class Ranker(Stage):
    async def step(self, page: PageItem) -> PageItem:
        await page.take(Extraction.rank_candidates)
        return page
