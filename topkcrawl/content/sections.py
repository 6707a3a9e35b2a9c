"""The part of the page that belongs to each item."""

from dataclasses import dataclass
from itertools import pairwise

from topkcrawl.candidates.leads import Candidate, Lead
from topkcrawl.candidates.members import end_of_run
from topkcrawl.candidates.traits import Traits
from topkcrawl.page.model import Line, Node, Page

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
    ends = [
        *starts[1:],
        end_of_run(leads, traits, longest=MAX_LAST_SECTION_RATIO * longest if longest > 1 else 1),
    ]
    sections = []
    for lead, card, start, end in zip(leads, cards, starts, ends, strict=True):
        index, level = lead.line.index, lead.line.block.heading
        if card and (lead.row or card.tag in ("li", "tr")):
            end = card.end
        elif card and index == last and card.end > index + 1:
            is_whole = all(c and c.end == e for c, e in zip(cards[:-1], ends, strict=False))
            end = card.end if is_whole else max(end, card.end)
        elif level:  # a group's heading, and its introduction, belong to no item
            below = (
                line.index for line in lines[index + 1 : end] if 0 < line.block.heading < level
            )
            end = max(next(below, end), card.end if card else 0)
        sections.append(Section(lead, start, max(end, index + 1), card))
    return sections


def _card(leads: list[Lead], at: int) -> Node | None:
    """The widest element around one lead that its neighbours have a twin of."""
    block = leads[at].line.block
    neighbours = [
        lead.line.block for lead in (*leads[max(at - 1, 0) : at], *leads[at + 1 : at + 2])
    ]
    depth = max((block.common_ancestor(other).depth for other in neighbours), default=block.depth)
    return next((node for node in block.lineage() if node.depth == depth + 1), None)
