"""Where headings are awards ("Best budget pick"), finds the name that stands beside each."""

import re
from collections import Counter
from collections.abc import Hashable
from dataclasses import replace
from functools import lru_cache

from topkcrawl.extraction.candidates.clusters import class_key
from topkcrawl.extraction.candidates.leads import PLAIN, Candidate, Lead, emphasis_of
from topkcrawl.extraction.candidates.traits import Traits
from topkcrawl.extraction.candidates.wording import PRICE, SEPARATOR
from topkcrawl.extraction.page import vocabulary
from topkcrawl.extraction.page.model import Region

LINES_SEARCHED = 14
MAX_NAME_WORDS = 12
AWARD_SHARE = 0.4
CREDIT = re.compile(r"©|\b(?:photo|credit|courtesy|image|getty)\b")


def named_beside(group: Candidate, traits: Traits) -> Candidate | None:
    """The same leads under their names, or None if they are not awards or have no names."""
    is_award = [not lead.rest and _is_bare_award(lead.text) for lead in group.leads]
    if sum(is_award) < max(2, AWARD_SHARE * len(is_award)):
        return None
    ends = [*(lead.line.index for lead in group.leads[1:]), len(traits.leads)]
    options = [_options(lead, end, traits) for lead, end in zip(group.leads, ends, strict=True)]
    votes: Counter[Hashable] = Counter()
    for found, counts in zip(options, is_award, strict=True):
        for kind, (_, merit) in found.items():
            votes[kind] += merit * counts
    if not votes:
        return None
    leads = []
    for lead, found, needs_name in zip(group.leads, options, is_award, strict=True):
        kind = max(found, key=lambda kind: votes[kind], default=None)
        if kind is not None and (needs_name or votes[kind] == max(votes.values())):
            name = found[kind][0]
            lead = replace(lead, text=name, whole=name, award=lead.text)
        leads.append(lead)
    return Candidate(leads, group.origins | {"award"})


@lru_cache(maxsize=1024)  # a lead is in several clusters
def _is_bare_award(text: str) -> bool:
    return bool(vocabulary.pattern("award").match(text.lower())) and not SEPARATOR.search(text)


def _options(lead: Lead, end: int, traits: Traits) -> dict[Hashable, tuple[str, int]]:
    """The first possible name in each kind of markup below an award, with its merit."""
    start = lead.line.index + 1
    below = traits.leads[start : min(end, start + LINES_SEARCHED)]
    prose = " ".join(
        line.text for line in traits.page.lines[start : min(end, start + 60)] if len(line.text) > 90
    ).lower()
    found: dict[Hashable, tuple[str, int]] = {}
    for other in below:
        line, block = other.line, other.line.block
        is_prose = len(line.text) > 90
        texts = [other.text]
        if is_prose:
            texts = [text for text, node in line.pieces if emphasis_of(node, block) != PLAIN]
        for text in (" ".join(text.split()) for text in texts):
            if (
                _may_be_name(text)
                and traits.wording.repeats[text] < 5
                and not line.region & Region.CAPTION
            ):
                recurs = " ".join(text.lower().split()[:2]) in prose and not is_prose
                merit = 1 + 2 * recurs + 2 * bool(block.heading) + (other.emphasis != PLAIN)
                kind = block.tag, class_key(block), is_prose
                found.setdefault(kind, (text, merit + (line.index == start)))
    return found


def _may_be_name(text: str) -> bool:
    lower = text.lower()
    return (
        0 < len(text.split()) <= MAX_NAME_WORDS
        and sum(map(str.isalpha, text)) > 1
        and lower != text
        and text[-1] not in ":?"
        and not (PRICE.search(text) or CREDIT.search(lower))
        and not any(vocabulary.pattern(kind).match(lower) for kind in ("award", "action", "part"))
    )
