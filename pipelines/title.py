"""Step 1: read k, concept, criterion, time and location from the page's titles."""

from topkcrawl.extraction import Extraction

from .stage import Stage


class TitleClassifier(Stage):
    def step(self, extraction: Extraction) -> Extraction:
        extraction.recognise_title()
        return extraction
