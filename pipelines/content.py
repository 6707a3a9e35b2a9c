"""Step 4: turn the best candidate into the record that is exported."""

from typing import Any

from topkcrawl.crawl.workers.steps import ParsedPage
from topkcrawl.errors import NoList
from topkcrawl.items import PageItem

from .stage import Stage


class ContentProcessor(Stage):
    async def step(self, item: PageItem) -> dict[str, Any]:
        kept = (ranked for ranked in item.ranking if ranked.candidate in item.candidates)
        if not (best := next(kept, None)):
            raise NoList("no_candidates")
        self.extractor.sources[item.source.url] = item.source
        return (await self.extractor.run(ParsedPage.content, item.source, best)).to_dict()
