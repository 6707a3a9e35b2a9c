"""Says in plain words how the steps ended on a page."""

from functools import cached_property
from math import floor

from topkcrawl.extraction.attempt import Attempt
from topkcrawl.extraction.candidates.leads import Lead
from topkcrawl.extraction.choice import Choice
from topkcrawl.extraction.guesses import guess_lists
from topkcrawl.extraction.page.limits import REFUSALS
from topkcrawl.extraction.ranking.order import in_rank_order
from topkcrawl.items import Title
from topkcrawl.messages import counted
from topkcrawl.records import RankedList

REASONS = {
    "no_list_title": "Neither the title nor the headline announces a list. They would need a count "
    "of things, as in “10 tallest buildings”, or a ranking word such as “best”.",
    "no_candidates": "The title announces a list, but the page has no run of similar lines that "
    "could be its items. If scripts build the list, the page has to be rendered.",
    "ruled_out": "A rule in TOPK_RULES says that there is no list at this address.",
    **{name: f"The page is refused: it has {excess}." for name, excess in REFUSALS.items()},
}


class Explanation(Attempt):
    @property
    def title(self) -> Title | None:
        """The title's fields. Until a list is chosen, the count is the one that it suggests."""
        if not self.search or self.reason == "no_list_title":
            return None
        if self.best and self.reason != "low_confidence":
            return self.best.title
        return self.search.announcement.title_of_list(None)

    @cached_property
    def guesses(self) -> list[RankedList]:
        return [guess.record for guess in guess_lists(self.source, self.options)]

    @property
    def leads(self) -> list[Lead]:
        """The best candidate's items in rank order, whether or not it was accepted."""
        if not self.ranking:
            return []
        best = self.ranking[0].candidate
        return in_rank_order(best.leads, best)

    @property
    def verdict(self) -> str:
        if self.record:
            others = len(self.other_records)
            more = f" The page has {counted(others, 'more list')}." if others else ""
            size, confidence = len(self.record.items), self.record.confidence
            if rule := self.found and self.found.search.rule:
                return f"A list of {size:,} items, by the rule for {rule.url}."
            return f"A list of {size:,} items, with confidence {confidence:.2f}.{more}"
        if self.refusal and self.reason == "rule_unmatched":
            return f"The page does not fit its rule: {self.refusal.why}."
        if self.reason == "low_confidence":
            return self._doubt()
        if self.best and self.reason == "incomplete":
            return f"{_shortfall(self.best)} TOPK_PARTIAL=1 writes such a part, marked as one."
        return REASONS.get(self.reason or "", f"The page was skipped as {self.reason}.")

    def _doubt(self) -> str:
        if self.options.ranker == "plain":
            return "The plain ranker needs exactly as many items as the title states: none has."
        confidence = floor(self.ranking[0].confidence * 1000) / 1000  # never rounded up to the bar
        return (
            f"No candidate is likely enough to be the announced list. The best has confidence "
            f"{confidence:.3f}, and TOPK_MIN_CONFIDENCE asks for {self.options.min_confidence:g}."
        )


def _shortfall(part: Choice) -> str:
    size, k = len(part.scored.candidate.leads), part.title.k
    if part.lacks_its_top():
        return f"The {size:,} items here don't include rank 1, so the rest is on another page."
    if k:
        return f"The title announces {k:,} items, and only {size:,} were found."
    return f"The list goes on beyond the {size:,} items that were read."
