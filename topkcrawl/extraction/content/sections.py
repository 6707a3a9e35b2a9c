"""Finds the part of the page that belongs to each item."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from topkcrawl.extraction.candidates.leads import Candidate, Lead
from topkcrawl.extraction.candidates.members import end_of_run
from topkcrawl.extraction.candidates.traits import Traits
from topkcrawl.extraction.page.model import Line, Node, Page

MAX_LAST_SECTION_RATIO = 4  # to the longest of the others


@dataclass
class Section:
    lead: Lead
    start: int
    end: int
    card: Node | None  # the element that holds this item and no other

    def lines(self, page: Page) -> list[Line]:
        return page.lines[self.start : self.end]


def find_sections(candidate: Candidate, traits: Traits) -> list[Section]:
    leads, lines = candidate.leads, traits.page.lines
    cards = [_card(leads, at) for at in range(len(leads))]
    starts = [
        card.start if card else lead.line.index for lead, card in zip(leads, cards, strict=True)
    ]
    last = leads[-1].line.index
    longest = max((b - a for a, b in pairwise(starts)), default=1)
    ends = [*starts[1:], _last_end(leads, starts, traits, longest)]
    # What stands between the cards of most items goes on from them.
    gaps = [end - card.end for card, end in zip(cards[:-1], ends, strict=False) if card]
    overflow = max(gaps) if 2 * sum(gap > 0 for gap in gaps) > len(leads) else 0
    sections = []
    for lead, card, start, end in zip(leads, cards, starts, ends, strict=True):
        index, level = lead.line.index, lead.line.block.heading
        if card and (lead.row or (card.tag in ("li", "tr") and not (overflow and level))):
            end = card.end
        elif card and index == last and card.end > index + 1:
            is_whole = all(c and c.end == e for c, e in zip(cards[:-1], ends, strict=False))
            end = card.end if is_whole else max(end, card.end)
            if overflow and end == card.end:
                end = _end_of_overflow(lines, lead.line, card, overflow)
        elif level:  # a group's heading, and its introduction, belong to no item
            below = (
                line.index for line in lines[index + 1 : end] if 0 < line.block.heading < level
            )
            end = max(next(below, end), card.end if card else 0)
        sections.append(Section(lead, start, max(end, index + 1), card))
    return sections


def _last_end(leads: list[Lead], starts: list[int], traits: Traits, longest: int) -> int:
    """Where the last section ends. A heading that all items have, such as "Specs", is inside."""
    lines, last = traits.page.lines, leads[-1].line
    end = end_of_run(leads, traits, MAX_LAST_SECTION_RATIO * longest if longest > 1 else 1)
    usual = Counter(line.text for line in lines[starts[0] : starts[-1]] if line.block.heading)
    needed = max(2, len(leads) // 2)
    if end >= len(lines) or usual[lines[end].text] < needed:
        return end
    container = last.block.common_ancestor(leads[-2].line.block)
    limit = max(end, min(container.end, last.index + 2 * longest))
    closing = (line for line in lines[end:limit] if line.block.heading)
    return next((line.index for line in closing if usual[line.text] < needed), limit)


def _end_of_overflow(lines: list[Line], lead: Line, card: Node, longest: int) -> int:
    limit = min(card.end + longest, card.parent.end if card.parent else card.end)
    level = lead.block.heading or 6
    closing = (line.index for line in lines[card.end : limit] if 0 < line.block.heading <= level)
    return next(closing, limit)


def _card(leads: list[Lead], at: int) -> Node | None:
    """The widest element around one lead that its neighbours have a twin of."""
    block = leads[at].line.block
    neighbours = [
        lead.line.block for lead in (*leads[max(at - 1, 0) : at], *leads[at + 1 : at + 2])
    ]
    depth = max((block.common_ancestor(other).depth for other in neighbours), default=block.depth)
    return next((node for node in block.lineage() if node.depth == depth + 1), None)
