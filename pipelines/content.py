"""Step 4: turn the best candidate into the record that is exported."""

from typing import Any

from topkcrawl.errors import NoList
from topkcrawl.items import PageItem

from .stage import Stage


class ContentProcessor(Stage):
    async def step(self, item: PageItem) -> dict[str, Any]:
        kept = (ranked for ranked in item.ranking if ranked.candidate in item.candidates)
        if not (best := next(kept, None)):
            raise NoList("no_candidates")
        return (await self.extractor.content(item.source, best)).to_dict()
