"""The heading that a list stands under, and the category headings inside it."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from topkcrawl.extraction.candidates.leads import STRONG, Candidate
from topkcrawl.extraction.candidates.traits import Traits
from topkcrawl.extraction.page import vocabulary
from topkcrawl.extraction.page.model import Line

MAX_HEADING_CHARS = 120
NEARBY_LINES = 3
MIN_GROUP_SIZE = 1.4  # on average: a heading for each item is an award
NO_HEADING = 7
ORNAMENTS = re.compile(r"(?:\[[^\[\]]{1,20}\]|[\s:#¶])+$")


def headings_of(candidates: Sequence[Candidate], traits: Traits) -> list[Line | None]:
    """The line that names each of these lists, which come in page order.

    A page names its lists in one way, so the kind of heading that most of them have goes first.
    """
    ends = [traits.headline, *(candidate.leads[-1].line.index for candidate in candidates)]
    options = [
        _possible_headings(candidate, traits, max(end, traits.headline))
        for candidate, end in zip(candidates, ends, strict=False)
    ]
    kinds = sorted(range(len(options[0])), key=lambda at: sum(not own[at] for own in options))
    return [next(filter(None, (own[at] for at in kinds)), None) for own in options]


def is_aside(heading: Line) -> bool:
    """Whether a heading introduces something other than a ranking, such as a buying guide."""
    text = heading.text.lower()
    return any(vocabulary.pattern(kind).match(text) for kind in ("closing", "method", "bonus"))


def groups_of(candidate: Candidate, traits: Traits) -> list[str | None]:
    """Each lead's category heading, or None for all where the list has no categories."""
    places = [lead.line.index for lead in candidate.leads]
    lines, own = traits.page.lines, set(places)
    level = min(lead.line.block.heading or NO_HEADING for lead in candidate.leads)
    above = [line for line in lines[traits.headline + 1 : places[-1]] if line.index not in own]
    inside = [line for line in above if line.index > places[0]]
    if candidate.grid and any(line.index > places[0] for line in candidate.grid.subheadings):
        headings = candidate.grid.subheadings
    else:
        levels = (line.block.heading for line in inside if _may_be_heading(line))
        highest = min((own for own in levels if 0 < own < level), default=None)
        headings = [h for h in above if h.block.heading == highest and _may_be_heading(h)]
    starts = [heading.index for heading in headings]
    found = [bisect_left(starts, place) - 1 for place in places]
    count = len(set(found))
    if found[0] < 0 or count < 2 or len(places) < MIN_GROUP_SIZE * count:
        return [None] * len(places)
    return [heading_text(headings[at]) for at in found]


def heading_text(heading: Line) -> str:
    """The words of a heading, without a link to edit it or to its anchor."""
    return ORNAMENTS.sub("", heading.text) or heading.text


def _possible_headings(candidate: Candidate, traits: Traits, after: int) -> list[Line | None]:
    """Its heading, its table's caption, a bold line near it, and the line just above it."""
    first, lines = candidate.leads[0].line, traits.page.lines
    table = first.block.closest("table") if candidate.grid else None
    start = table.start if table else first.index
    above = [line for line in reversed(lines[after + 1 : start]) if _may_be_heading(line)]
    spanning = candidate.grid.subheadings if candidate.grid else []
    inside = lines[max(start, after + 1) : first.index]
    level = first.block.heading or NO_HEADING
    kinds = (
        (line for line in above if 0 < line.block.heading < level),
        (line for line in inside if line in spanning or line.block.closest("caption")),
        (line for line in above if line.index >= start - NEARBY_LINES and _is_bold(line, traits)),
        (line for line in above[:1] if line.index == start - 1 and _is_label(line)),
    )
    return [next(kind, None) for kind in kinds]


def _may_be_heading(line: Line) -> bool:
    return len(line.text) <= MAX_HEADING_CHARS and not line.region and line.block.tag != "td"


def _is_bold(line: Line, traits: Traits) -> bool:
    lead = traits.leads[line.index]
    return lead.emphasis == STRONG and not lead.rest.strip(" :") and lead.number is None


def _is_label(line: Line) -> bool:
    return line.text[-1] not in ".。" and any(map(str.isalpha, line.text))
