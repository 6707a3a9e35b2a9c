"""The part of the page that belongs to each item."""

from bisect import bisect_left
from dataclasses import dataclass
from itertools import pairwise
from urllib.parse import urldefrag, urljoin

from topkcrawl.candidates.leads import Candidate, Lead
from topkcrawl.candidates.members import end_of_run
from topkcrawl.candidates.traits import Traits
from topkcrawl.page.model import Line, Node, Page, Region

MAX_DESCRIPTION_CHARS = 600
MIN_PROSE_WORDS = 8
MIN_IMAGE_PIXELS = 40
IMAGE_SOURCES = ("data-src", "data-lazy-src", "data-original", "src", "data-srcset", "srcset")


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
    longest = max(b - a for a, b in pairwise(starts))
    ends = [*starts[1:], end_of_run(leads, traits, longest=4 * longest if longest > 1 else 1)]
    sections = []
    for lead, card, start, end in zip(leads, cards, starts, ends, strict=True):
        index, level = lead.line.index, lead.line.block.heading
        if card and (lead.row or card.tag == "li" or (index == last and card.end > index + 2)):
            end = card.end if lead.row or card.tag == "li" else max(end, card.end)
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
    depth = max(block.common_ancestor(other).depth for other in neighbours)
    return next((node for node in block.lineage() if node.depth == depth + 1), None)


def link_of(section: Section, name: str, page: Page) -> str | None:
    """The link on the item's name, where it stands first or is repeated."""
    lead, wanted = section.lead, name.casefold()
    for line in (lead.line, *section.lines(page)):
        for text, node in line.pieces:
            words = text.strip().casefold()
            is_name = len(words) > 1 and (
                wanted in words or (line is lead.line and words in wanted)
            )
            if node.link and is_name and (url := resolve(page, node.link)):
                return url
    return None


def images_of(sections: list[Section], page: Page) -> list[str | None]:
    positions = [index for index, _ in page.images]

    def pictures(start: int, end: int) -> list[Node]:
        span = page.images[bisect_left(positions, start) : bisect_left(positions, end + 1)]
        return [node for _, node in span if _is_picture(node)]

    # With no element around each item, a picture between two items may be either's.
    first, last = sections[0], sections[-1]
    above = bool(pictures(first.start, first.start)) and not pictures(last.start + 1, last.end)
    found = []
    for section in sections:
        card = section.card
        own = [n for n in pictures(section.start, section.end) if card and card in n.lineage()]
        if not own and not (
            card and (card.tag in ("li", "tr") or card.end >= section.end > card.start + 1)
        ):
            span = (section.start, section.start) if above else (section.start + 1, section.end)
            own = pictures(*span)
        found.append(next(filter(None, (_source(node, page) for node in own)), None))
    return found


def _is_picture(image: Node) -> bool:
    sizes = (image.element.get(name, "") for name in ("width", "height"))
    return not any(size.isdecimal() and int(size[:6]) < MIN_IMAGE_PIXELS for size in sizes)


def _source(image: Node, page: Page) -> str | None:
    for name in IMAGE_SOURCES:
        value = image.element.get(name, "").strip()
        if value and (
            url := resolve(page, value.split()[0].rstrip(",") if "set" in name else value)
        ):
            return url
    return None


def resolve(page: Page, reference: str) -> str | None:
    """An absolute address, unless it is a script, inline data or a place on this page."""
    try:
        url = urljoin(page.url, reference.strip())
        if reference.startswith("#") or urldefrag(url).url == page.url:
            return None
    except ValueError:
        return None
    scheme, colon, _ = url.partition(":")
    is_relative = not colon or "/" in scheme
    is_local = scheme == "file" and page.url.startswith("file:")
    return url if is_relative or is_local or scheme.lower() in ("http", "https") else None


def description_of(section: Section, rest: str, page: Page, used: set[Line]) -> str | None:
    """The text that follows the name, else the item's first line of prose."""
    text = rest.lstrip(" ,.:;-–—")
    if len(text.split()) < MIN_PROSE_WORDS // 2:
        below = [
            line
            for line in page.lines[section.lead.line.index + 1 : section.end]
            if line not in used and not line.block.heading and not line.region & ~Region.ASIDE
        ]
        prose = (line for line in below if len(line.text.split()) >= MIN_PROSE_WORDS)
        short = (line for line in below if line.text[-1] in ".!。" and not line.lead.link)
        line = next(prose, None) or next(short, None)
        text = line.text if line else text
    if len(text) > MAX_DESCRIPTION_CHARS:
        text = text[:MAX_DESCRIPTION_CHARS].rsplit(" ", 1)[0] + "…"
    return text or None
