"""Runs the four steps on a page, and says in plain words how they ended."""

from dataclasses import dataclass
from math import floor

from topkcrawl.candidates.leads import Lead
from topkcrawl.extraction import Extraction, NoList
from topkcrawl.page.limits import REFUSALS
from topkcrawl.ranking.order import in_rank_order, lacks_its_top
from topkcrawl.records import RankedList
from topkcrawl.title import Title

REASONS = {
    "no_list_title": "Neither the title nor the headline announces a list. They would need a count "
    "of things, as in “10 tallest buildings”, or a ranking word such as “best”.",
    "no_candidates": "The title announces a list, but the page has no run of similar lines that "
    "could be its items. If scripts build the list, the page has to be rendered.",
    "ruled_out": "A rule in TOPK_RULES says that there is no list at this address.",
    **{name: f"The page is refused: it has {excess}." for name, excess in REFUSALS.items()},
}


@dataclass
class Explanation:
    extraction: Extraction
    record: RankedList | None = None
    reason: str | None = None  # as a crawl counts it
    why: str = ""

    @classmethod
    def of(cls, extraction: Extraction) -> "Explanation":
        try:
            return cls(extraction, record=extraction.run())
        except NoList as no_list:
            return cls(extraction, reason=no_list.reason, why=no_list.why)

    @property
    def title(self) -> Title | None:
        """Until a list is accepted, the count is the one that the title alone suggests."""
        extraction = self.extraction
        if self.reason in ("no_list_title", "ruled_out"):
            return None
        if self.record or extraction.title.k:
            return extraction.title
        return extraction.likeliest_title()

    @property
    def leads(self) -> list[Lead]:
        """The best candidate's items in rank order, whether or not it was accepted."""
        if not self.extraction.ranking:
            return []
        best = self.extraction.ranking[0].candidate
        return in_rank_order(best.leads, best)

    @property
    def verdict(self) -> str:
        if self.record:
            size, confidence = len(self.record.items), self.record.confidence
            if self.extraction.rule:
                return f"A list of {size:,} items, by the rule for {self.extraction.rule.url}."
            return f"A list of {size:,} items, with confidence {confidence:.2f}."
        if self.reason == "rule_unmatched":
            return f"The page does not fit its rule: {self.why}."
        if self.reason == "low_confidence":
            return self._doubt()
        if self.reason == "incomplete" and self.leads:
            return f"{self._shortfall()} TOPK_PARTIAL=1 writes such a part, marked as one."
        return REASONS.get(self.reason or "", f"The page was skipped as {self.reason}.")

    def _doubt(self) -> str:
        options, best = self.extraction.options, self.extraction.ranking[0]
        if options.ranker == "plain":
            return "The plain ranker needs exactly as many items as the title states: none has."
        confidence = floor(best.confidence * 1000) / 1000  # never rounded up to the bar
        return (
            f"No candidate is likely enough to be the announced list. The best has confidence "
            f"{confidence:.3f}, and TOPK_MIN_CONFIDENCE asks for {options.min_confidence:g}."
        )

    def _shortfall(self) -> str:
        size, k = len(self.leads), self.extraction.title.k
        if lacks_its_top(self.extraction.ranking[0].candidate, self.extraction.survey.traits.page):
            return f"The {size:,} items here don't include rank 1, so the rest is on another page."
        if k:
            return f"The title announces {k:,} items, and only {size:,} were found."
        return f"The list goes on beyond the {size:,} items that were read."
