"""A trial extraction, which tells the crawl whether a list is worth reading further."""

from dataclasses import dataclass
from typing import Self

from topkcrawl.extraction.attempt import Attempt


@dataclass(frozen=True)
class Trial:
    names: list[str]  # of the best candidate, however unlikely
    k: int | None
    is_whole: bool  # it is accepted, and has the stated count

    @classmethod
    def of(cls, attempt: Attempt) -> Self:
        leads = [lead for best in attempt.ranking[:1] for lead in best.candidate.leads]
        # Beside a single slide, a sidebar of k links may pass for the list.
        if all(lead.line.region and lead.line.lead.link for lead in leads):
            leads = []
        is_whole = attempt.accepted is not None and attempt.accepted.title.k == len(leads)
        if embedded := attempt.found and attempt.found.embedded:
            leads = embedded.shown  # since the data stays the same as the page shows more rows
        k = next(iter(attempt.search.announcement.counts), None) if attempt.search else None
        return cls([lead.text for lead in leads], k, is_whole)
