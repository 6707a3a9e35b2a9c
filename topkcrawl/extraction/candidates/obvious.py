"""Recognises the easy pages, whose list needs neither clusters nor the ranker."""

from collections.abc import Sequence

from topkcrawl.extraction.candidates.leads import STRONG, Candidate, Lead
from topkcrawl.extraction.candidates.sequences import regularity
from topkcrawl.extraction.candidates.traits import Traits
from topkcrawl.extraction.candidates.wording import reads_like_items
from topkcrawl.extraction.title import Announcement

SURE_OF_COUNT, MIN_SHARE_OF_ARTICLE = 0.7, 0.25
MIN_RIVAL_ITEMS = 5


def is_plain(candidate: Candidate, announcement: Announcement, traits: Traits) -> bool:
    """Whether its items are numbered 1 to the title's k, and fill the article."""
    leads = candidate.leads
    is_announced = announcement.counts.get(len(leads), 0) >= SURE_OF_COUNT
    if not (is_announced and "sequence" in candidate.origins):
        return False
    return (
        traits.share_of_article(leads) >= MIN_SHARE_OF_ARTICLE
        and sorted(lead.number or 0 for lead in leads) == list(range(1, len(leads) + 1))
        # "Day 1" and "1 May" may count something else.
        and all(lead.form == "." and _opens_section(lead) for lead in leads)
        and leads[0].line.lead.visible
        and not any(lead.line.region for lead in leads)
        and reads_like_items(leads, traits.is_advice)
    )


def _opens_section(lead: Lead) -> bool:
    """Whether it is a heading, bold, or a paragraph. In a card, any line may follow the rank."""
    block = lead.line.block
    return bool(block.heading) or lead.emphasis == STRONG or block.tag == "p"


def obvious_list(
    candidates: Sequence[Candidate], announcement: Announcement, traits: Traits
) -> Candidate | None:
    """The one plain candidate, unless the page's numbers leave room for another reading."""
    if len(found := [c for c in candidates if is_plain(c, announcement, traits)]) != 1:
        return None
    lines = {lead.line for lead in found[0].leads}

    def is_rival(other: Candidate) -> bool:
        if not lines.isdisjoint(lead.line for lead in other.leads):
            counts_on = len(other.leads) > len(lines) and regularity(other.numbers) == 1
            return counts_on or len(other.leads) == len(lines)  # as the names beside awards do
        is_alike = other.leads[0].line.block.path == found[0].leads[0].line.block.path
        is_long = len(other.leads) >= min(len(lines), MIN_RIVAL_ITEMS)
        return is_alike and is_long and regularity(other.numbers) == 1

    return None if any(is_rival(c) for c in candidates if c is not found[0]) else found[0]
