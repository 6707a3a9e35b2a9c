"""A trial extraction, which tells the crawl whether a list is worth reading further."""

from dataclasses import dataclass
from typing import Self

from topkcrawl.extraction import Extraction


@dataclass(frozen=True)
class Trial:
    names: list[str]  # of the best candidate, however unlikely
    k: int | None
    is_whole: bool  # it is accepted, and has the stated count

    @classmethod
    def of(cls, extraction: Extraction, k: int | None, *, is_accepted: bool) -> Self:
        leads = [lead for best in extraction.ranking[:1] for lead in best.candidate.leads]
        # Beside a single slide, a sidebar of k links may pass for the list.
        if all(lead.line.region and lead.line.lead.link for lead in leads):
            leads = []
        is_whole = is_accepted and extraction.title.k == len(leads)
        if extraction.embedded:  # which stays the same as the page shows more rows
            leads = extraction.embedded.shown
        return cls([lead.text for lead in leads], k, is_whole)
