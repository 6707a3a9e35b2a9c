"""Step 3: choose one candidate, or none."""

from topkcrawl.extraction import Extraction

from .stage import Stage


class Ranker(Stage):
    def step(self, extraction: Extraction) -> Extraction:
        extraction.rank_candidates()
        return extraction
