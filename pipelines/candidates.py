"""Step 2: find the groups of similar nodes that could be the list."""

from topkcrawl.extraction import Extraction

from .stage import Stage


class CandidatePicker(Stage):
    def step(self, extraction: Extraction) -> Extraction:
        extraction.pick_candidates()
        return extraction
