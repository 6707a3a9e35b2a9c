"""A trial extraction, which tells the crawl whether a list is worth reading further."""

from contextlib import suppress
from dataclasses import dataclass

from topkcrawl.extraction import Extraction, NoList


@dataclass(frozen=True)
class Trial:
    names: list[str]  # of the best candidate, however unlikely
    k: int | None
    is_whole: bool  # it is accepted, and has the stated count


def try_list(extraction: Extraction) -> Trial:
    k, is_accepted = None, False
    with suppress(NoList):
        extraction.recognise_title()
        k = next(iter(extraction.announcement.counts), None)
        extraction.pick_candidates()
        extraction.rank_candidates()
        is_accepted = True
    leads = [lead for best in extraction.ranking[:1] for lead in best.candidate.leads]
    # Beside a single slide, a sidebar of k links may pass for the list.
    if all(lead.line.region and lead.line.lead.link for lead in leads):
        leads = []
    return Trial([lead.text for lead in leads], k, is_accepted and extraction.title.k == len(leads))
