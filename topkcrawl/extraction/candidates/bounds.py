"""Where a list ends. A wrong count in the title must never cut it or pad it."""

import re
from dataclasses import replace
from functools import lru_cache

from topkcrawl.extraction.candidates.leads import Candidate, Lead
from topkcrawl.extraction.candidates.traits import Traits
from topkcrawl.extraction.page import vocabulary

MIN_TELLING_COUNT = 5
DIGIT = re.compile(r"\d")


def without_extras(candidate: Candidate, counts: set[int]) -> Candidate:
    """Leave out an opening title, a closing "Conclusion", and a bonus that is not counted."""
    if _opens_with_its_title(candidate.leads, counts):
        candidate = replace(candidate, leads=candidate.leads[1:], numbers=candidate.numbers[1:])
    size = len(candidate.leads)
    while size > 1:
        last = candidate.leads[size - 1]
        closes, is_bonus = _reads_as_extra(last.text, last.form)
        if not (closes and last.number is None) and not (is_bonus and size not in counts):
            break
        size -= 1
    if size == len(candidate.leads):
        return candidate
    return replace(candidate, leads=candidate.leads[:size], numbers=candidate.numbers[:size])


def _opens_with_its_title(leads: list[Lead], counts: set[int]) -> bool:
    """A heading such as "Our 21 ideas" must not make 20 ideas up to the count."""
    if len(leads) < MIN_TELLING_COUNT or len(leads) not in counts or leads[0].number is not None:
        return False
    count = re.compile(rf"(?:^|\s){len(leads)} [^\W\d]{{3}}")
    return bool(count.search(leads[0].text)) and not any(
        DIGIT.search(lead.text) for lead in leads[1:4]
    )


@lru_cache(maxsize=256)  # many candidates end in the same lead
def _reads_as_extra(text: str, form: str) -> tuple[bool, bool]:
    text = text.lower().strip(" .:!")
    closes = vocabulary.pattern("closing").fullmatch(text) is not None
    return closes, any(map(vocabulary.pattern("bonus").match, (text, form)))


def is_cut_short(candidate: Candidate, numbered: list[Candidate], traits: Traits) -> bool:
    """Whether the page's numbering goes on, in the same markup, with items that this leaves out."""
    own = set(candidate.leads)
    longer = [
        other for other in numbered if own.issubset(other.leads) and len(other.leads) > len(own)
    ]
    if not longer:
        return False
    markup = {traits.markup[lead.line.index] for lead in own}
    regions = {lead.line.region for lead in own}

    def is_item(lead: Lead) -> bool:
        text = lead.text.lower()
        is_alike = traits.markup[lead.line.index] in markup and lead.line.region in regions
        kinds = ("closing", "method", "bonus")
        return is_alike and not any(vocabulary.pattern(kind).match(text) for kind in kinds)

    return any(is_item(lead) for other in longer for lead in other.leads if lead not in own)
