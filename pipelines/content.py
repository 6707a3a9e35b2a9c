"""Step 4: turn the chosen items into the record that is exported."""

from typing import Any

from topkcrawl.extraction import Extraction
from topkcrawl.workers.pool import PageItem

from .stage import Stage


class ContentProcessor(Stage):
    async def step(self, page: PageItem) -> dict[str, Any]:
        return (await page.take(Extraction.extract_content)).to_dict()
