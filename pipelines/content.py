"""Step 4: turn the chosen items into the record that is exported."""

from typing import Any

from topkcrawl.extraction import Extraction

from .stage import Stage


class ContentProcessor(Stage):
    def step(self, extraction: Extraction) -> dict[str, Any]:
        return extraction.extract_content().to_dict()
