"""Step 3: rank the candidates, and drop the page unless the best is good enough."""

from topkcrawl.crawl.workers.steps import ParsedPage
from topkcrawl.errors import NoList
from topkcrawl.items import PageItem

from .stage import Stage


class Ranker(Stage):
    async def step(self, item: PageItem) -> PageItem:
        if not item.candidates:
            raise NoList("no_candidates")
        item.ranking = await self.extractor.run(ParsedPage.ranking, item.source, item.candidates)
        return item
